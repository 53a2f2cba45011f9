"""Sweeps, and the experiments of the two papers."""

from typing import TYPE_CHECKING

from exactbounds.lazy import lazy_names

if TYPE_CHECKING:
    from exactbounds.experiments.model_families import ball_layers as ball_layers
    from exactbounds.experiments.model_families import three_methods as three_methods
    from exactbounds.experiments.sequences import four_sequences as four_sequences
    from exactbounds.experiments.uci import uci_table as uci_table

__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "ball_layers": "model_families",
        "four_sequences": "sequences",
        "three_methods": "model_families",
        "uci_table": "uci",
    },
)
