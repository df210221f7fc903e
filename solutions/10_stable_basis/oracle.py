"""NumPy's domain map and Chebyshev matrix, and its fit in another basis, Legendre's."""

import numpy as np
from arrays import Array, Dataset


def to_unit(x: Array, interval: dict[str, float]) -> Array:
    domain = [interval["low"], interval["high"]]
    return np.asarray(np.polynomial.polyutils.mapdomain(x, domain, [-1.0, 1.0]))


def chebyshev_features(t: Array, degree: int) -> Array:
    return np.asarray(np.polynomial.chebyshev.chebvander(t.ravel(), degree))


def fit_and_predict(train: Dataset, degree: int, new_x: Array) -> Array:
    fit = np.polynomial.Legendre.fit(train["x"].ravel(), train["y"].ravel(), degree)
    return np.asarray(fit(new_x))
