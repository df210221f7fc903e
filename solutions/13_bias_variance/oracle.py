"""NumPy's fits and variance, and scikit-learn's error."""

import numpy as np
from arrays import Array, Dataset
from sklearn.metrics import mean_squared_error


def many_fits(samples: list[Dataset], degree: int, x: Array) -> Array:
    fits = [np.polynomial.Legendre.fit(s["x"].ravel(), s["y"].ravel(), degree) for s in samples]
    return np.hstack([fit(x) for fit in fits])


def variance(predictions: Array) -> float:
    return float(predictions.var(axis=1).mean())


def bias_and_error(predictions: Array, truth: Array, y: Array) -> tuple[float, float]:
    errors = [mean_squared_error(y, fit) for fit in predictions.T]
    return mean_squared_error(truth, predictions.mean(axis=1)), float(np.mean(errors))
