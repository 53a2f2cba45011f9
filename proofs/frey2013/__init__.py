"""A. I. Frey, "A group-theoretic approach in the combinatorial theory of overfitting", 2013."""
