"""The constraint counter: the placements on which one column beats its rivals.

Fix a column a and put y = 1 on each disputed row that is badly placed for it: an error of a in
training, or a success of a in control. Then a beats b exactly when the sum of y over the rows where
they differ is at most a cap. `systems` simplifies such constraints, `search` branches on rows until
they fall apart, and `polynomials` counts along the plan that the search wrote.

Numba's cache notices a change only in the file of the function that Python calls. After editing
`native` or `systems`, delete this folder's `__pycache__`.
"""
