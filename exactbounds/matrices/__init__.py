"""Error matrices: their files, their graph and their symmetry."""
