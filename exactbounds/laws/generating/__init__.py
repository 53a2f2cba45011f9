"""Generating and prohibiting sets: which objects must lie where for an algorithm to be chosen."""
