"""NumPy's arithmetic, which broadcasts without being asked."""

import numpy as np
from arrays import Array


def midpoint(a: Array, b: Array) -> Array:
    return np.asarray(np.mean([a, b], axis=0), dtype=np.float64)


def squared_sum(a: Array, b: Array) -> Array:
    return np.square(a + b)


def table(numbers: Array, columns: int) -> Array:
    return numbers.reshape(-1, columns)


def income(cups: Array, prices: Array) -> Array:
    return cups * prices


def income_by_day(cups: Array, prices: Array) -> Array:
    return np.asarray(np.einsum("ij,kj->ik", cups, prices), dtype=np.float64)


def total(numbers: Array) -> float:
    return float(np.sum(numbers))


def future_prices(prices: Array, factor: float, years: int) -> Array:
    return np.outer(factor ** np.arange(years), prices)
