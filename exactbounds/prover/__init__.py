"""Verdicts on claims: certificates, the search for them, refutation and repair."""
