"""Reading LaTeX: tokens, macros, formulas and documents. TeX itself is never run."""
