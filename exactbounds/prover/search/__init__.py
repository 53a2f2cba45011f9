"""The search for certificates. Nothing here is trusted: a mistake can only cost a proof."""

from exactbounds.prover.search.attempts import Attempt, find_proof

__all__ = ["Attempt", "find_proof"]
