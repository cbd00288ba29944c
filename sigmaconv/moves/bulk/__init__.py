"""The fast path: thousands of games replayed in lock step on NumPy, with every move checked.

It takes only flawless games from the normal start. Any other is left to python-chess, so that
results and messages never depend on the path. Read `tables`, `boards`, `ply`, `sources`, then
`lockstep`.
"""
