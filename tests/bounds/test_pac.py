import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import entropy, norm

import exactbounds as eb


def test_both_bounds_equal_a_direct_minimisation():
    rng = np.random.default_rng(0)
    X, w = rng.normal(size=(400, 2)), np.array([2.0, -1.0, 0.5])
    points = np.column_stack([X, np.ones(400)])
    y = np.where(points @ w + rng.normal(size=400) > 0, 1, -1)
    margins = y * (points @ w) / np.linalg.norm(points, axis=1) / np.linalg.norm(w)

    def least(divergence):
        def bound(mu):
            e, room = norm.sf(mu * margins).mean(), (divergence(mu) + np.log(401 / 0.1)) / 400
            return 2 * brentq(lambda p: entropy([e, 1 - e], [p, 1 - p]) - room, e, 1 - 1e-12)

        return minimize_scalar(bound, bounds=(0.1, 30), method="bounded").fun

    found = eb.bounds.pac_bayes(X, y, 7 * w)
    assert found == pytest.approx(
        (least(lambda mu: mu**2 / 2), least(lambda mu: 1.5 * np.log(1 + mu**2 / 3))), rel=1e-4
    )
