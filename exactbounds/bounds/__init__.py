"""Upper bounds on the probability of overfitting.

Each takes a matrix or a family, and ell, and gives an object with `Q`, `quantile` and
`contribution`. Always Q <= rivals <= sc <= union <= vc.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
