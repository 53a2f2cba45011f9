"""The law of the chosen algorithm and its errors, for a family or a matrix."""
