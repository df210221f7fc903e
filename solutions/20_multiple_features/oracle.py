"""scikit-learn's `PolynomialFeatures`."""

import numpy as np
from arrays import Array
from sklearn.preprocessing import PolynomialFeatures


def terms(inputs: int, degree: int) -> list[list[int]]:
    exponents = PolynomialFeatures(degree).fit(np.zeros((1, inputs))).powers_
    return [np.repeat(np.arange(inputs), row).tolist() for row in exponents]


def features(x: Array, wanted: list[list[int]]) -> Array:
    degree = max(len(term) for term in wanted)
    every = terms(x.shape[1], degree)
    columns = PolynomialFeatures(degree).fit_transform(x)
    return np.asarray(columns[:, [every.index(term) for term in wanted]])


def term_count(inputs: int, degree: int) -> int:
    return len(terms(inputs, degree))
