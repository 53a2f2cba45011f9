"""An untrusted simplifier of sums. It keeps binomials whole, so that its output reads well."""
