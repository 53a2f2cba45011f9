"""Upper bounds on the probability of overfitting.

Each takes a matrix or a family, and ell, and gives an object with `Q`, `quantile` and
`contribution`. Always Q <= rivals <= sc <= union <= vc.
"""

from typing import TYPE_CHECKING

from exactbounds.lazy import lazy_names

if TYPE_CHECKING:
    from exactbounds.bounds.classical import exponential as exponential
    from exactbounds.bounds.classical import sc as sc
    from exactbounds.bounds.classical import union as union
    from exactbounds.bounds.classical import vc as vc
    from exactbounds.bounds.of_matrices import cluster as cluster
    from exactbounds.bounds.of_matrices import cover as cover
    from exactbounds.bounds.of_matrices import es as es
    from exactbounds.bounds.of_matrices import rivals as rivals
    from exactbounds.bounds.pac import pac_bayes as pac_bayes

__getattr__, __dir__ = lazy_names(
    __name__,
    {
        **dict.fromkeys(["vc", "union", "sc", "exponential"], "classical"),
        **dict.fromkeys(["cover", "cluster", "es", "rivals"], "of_matrices"),
        "pac_bayes": "pac",
    },
)
