"""Verdicts on claims.

`proving` takes a `problem` to a `verdict`. On the way, `refuting` looks for a counterexample,
`search` looks for a certificate, and `certificates` has the trusted `kernel` replay it;
`explaining` puts it into words. `simplifying` proves what `rewriting` and `guessing` propose.
"""
