"""Results as people read them: LaTeX, decimals and tables. Nothing here imports SymPy."""
