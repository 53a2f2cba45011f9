"""Upper bounds on the probability of overfitting."""
