"""scikit-learn's fit to standardised features, and its polynomial features and error."""

from typing import Any

import numpy as np
from arrays import Array, Dataset
from lessons import oracle_of
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

products = oracle_of("20_multiple_features").features


def weight_importance(features: Array, weights: Array) -> Array:
    standardised = StandardScaler().fit_transform(features[:, 1:])
    refit = LinearRegression(tol=0).fit(standardised, features @ weights)
    return np.asarray(np.abs(refit.coef_))


def shuffle_input(x: Array, column: int, order: list[int]) -> Array:
    return np.where(np.arange(x.shape[1]) == column, x[order], x)


def permutation_importance(model: dict[str, Any], data: Dataset, orders: list[list[int]]) -> Array:
    def error(x: Array) -> float:
        return float(mean_squared_error(data["y"], products(x, model["terms"]) @ model["weights"]))

    x = data["x"]
    errors = [[error(shuffle_input(x, j, order)) for order in orders] for j in range(x.shape[1])]
    return np.asarray(np.mean(errors, axis=1) - error(x))
