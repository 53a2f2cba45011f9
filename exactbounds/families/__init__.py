"""Model families, described by blocks of objects."""
