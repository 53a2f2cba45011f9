"""A simplifier of sums. It keeps binomials whole, so that its output reads well.

The kernel uses none of it. Read the files in this order:

    polynomials, rows, atoms    what a summand is made of
    emptiness, regions          sets of integer points
    terms, normal               one sum over a region, and its normal form
    summation, tails, tidying   the rules: closed forms, the tail H, and joining terms
    simplifying, cells          the strategy, and a result by cases
    reading, layout, writing    from a tree to terms, and back
    shortening                  all of that, from tree to tree
"""
