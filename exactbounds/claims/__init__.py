"""The tree of a formula, claim text, the evaluator and linear arithmetic."""
