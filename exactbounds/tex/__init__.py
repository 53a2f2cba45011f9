"""Reading LaTeX: macros, formulas and documents."""
