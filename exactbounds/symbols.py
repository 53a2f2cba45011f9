"""The symbols of derived formulas, for `subs` and for formulas of your own.

All are integers, except eps, z, x and y, which are rationals. Any other name is `letter("name")`.

>>> from exactbounds.symbols import L, ell, eps
>>> (eps * (L - ell)).subs({L: 20, ell: 12, eps: 0.1})
4/5
"""

from exactbounds.symbolic.letters import letter

L, ell, k, m, D = map(letter, ["L", "ell", "k", "m", "D"])
m0, m1, m2, D2, h, r, rho = map(letter, ["m0", "m1", "m2", "D2", "h", "r", "rho"])
step, layers, train, control = map(letter, ["step", "layers", "train", "control"])
d, i, j, n, s, t, u = map(letter, ["d", "i", "j", "n", "s", "t", "u"])
eps, z, x, y = map(letter, ["eps", "z", "x", "y"])
