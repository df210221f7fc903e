"""NumPy's grid, polynomial and noise."""

import numpy as np
from arrays import Array


def grid(start: float, end: float, n: int) -> Array:
    return np.linspace(start, end, n)


def true_curve(coefficients: Array, x: Array) -> Array:
    return np.asarray(np.polyval(coefficients[::-1], x), dtype=np.float64)


def observe(coefficients: Array, x: Array, sigma: float, draws: Array) -> Array:
    return true_curve(coefficients, x.ravel()) + sigma * draws[: len(x)]
