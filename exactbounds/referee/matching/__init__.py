"""Is this formula that family's Q, and if no family is named, whose is it?

A `Question` has many readings: a family, a method, and a meaning for each letter. `search` tries
each on a few cases, takes a survivor through all small cases, and then asks the prover.
"""
