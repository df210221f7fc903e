"""NumPy's indexing and fits, scored by scikit-learn."""

import numpy as np
from arrays import Array, Dataset
from sklearn.metrics import mean_squared_error


def split(data: Dataset, order: list[int], n_test: int) -> list[Array]:
    test, train = np.split(np.array(order), [n_test])
    return [data[name][rows] for rows in (train, test) for name in ("x", "y")]


def both_errors(train: Dataset, test: Dataset, degree: int) -> list[float]:
    fit = np.polynomial.Legendre.fit(train["x"].ravel(), train["y"].ravel(), degree)
    return [mean_squared_error(data["y"], fit(data["x"])) for data in (train, test)]
