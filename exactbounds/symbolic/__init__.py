"""Formulas as SymPy objects. Only `coercion` can be imported without importing SymPy."""
