"""scikit-learn's `Ridge`, which penalises the sum of squares: its alpha is n times our lambda."""

import numpy as np
from arrays import Array, Dataset
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error


def ridge(features: Array, y: Array, strength: float) -> Array:
    model = Ridge(alpha=len(y) * strength, solver="svd").fit(features[:, 1:], y.ravel())
    return np.append(model.intercept_, model.coef_)


def path(training: Dataset, validation: Dataset, strengths: Array) -> list[list[float]]:
    fits = [ridge(training["x"], training["y"], strength) for strength in strengths]
    return [
        [mean_squared_error(data["y"], data["x"] @ weights) for weights in fits]
        for data in (training, validation)
    ]
