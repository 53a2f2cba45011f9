"""The law of any error matrix: exact, enclosed or sampled."""
