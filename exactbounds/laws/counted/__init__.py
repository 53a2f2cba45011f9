"""The law of a family with numbers for all parameters, counted from its description."""
