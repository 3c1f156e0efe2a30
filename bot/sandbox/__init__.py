"""A local stand-in for GitHub, used by `demo` and by the tests. It refuses what GitHub refuses."""
