"""Error matrices: their files, their graph and their symmetry."""

from lazy_loader import attach

__getattr__, _, _ = attach(__name__, ["data"])
