"""Rational numbers, binomials, hypergeometric tails and their inverses."""
