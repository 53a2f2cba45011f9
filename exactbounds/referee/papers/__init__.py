"""From a paper's LaTeX source to the statements that it makes.

`outline` cuts the document into its `parts`. For each formula, `lexicon` finds the
definitions in force, `hypotheses` the domain, and `hints` the family that a Q belongs to.
`identities` and `q_claims` decide, and turn a doubtful failure into a skip.
"""

from exactbounds.referee.papers.statements import read_paper

__all__ = ["read_paper"]
