"""The known patterns as a static HTML site."""
