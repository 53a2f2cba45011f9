"""From a paper's LaTeX source to the statements that it makes.

`outline` cuts the document into its `parts`. For each formula, `lexicon` finds the definitions in
force, and `hints` the family that a Q belongs to. `conditions` reads what one sentence supposes,
in symbols or `spoken` in words, `hypotheses` which sentences bear on the formula, and `domains`
makes them its domain.
`identities` and `q_claims` decide, and `doubts` turn an uncertain failure into a skip.
"""

from exactbounds.referee.papers.statements import read_paper

__all__ = ["read_paper"]
