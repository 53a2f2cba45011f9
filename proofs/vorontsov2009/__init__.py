"""K. V. Vorontsov, "Exact bounds on the probability of overfitting" (in Russian), 10 March 2009."""
