"""One place's fix, and whether it is safe."""
