"""The law of any error matrix: exact, enclosed or sampled."""

from exactbounds.laws.matrix.law import matrix_law

__all__ = ["matrix_law"]
