"""PyTorch's descent, evaluated by NumPy."""

import l02_fit_cubic as descent
from arrays import Array, Dataset
from l01_generate_data import true_curve


def fit(data: Dataset, degree: int, rate: float, epochs: int) -> Array:
    return descent.train(descent.features(data["x"], degree), data["y"], rate, epochs)[1]


def predict(weights: Array, x: Array) -> Array:
    return true_curve(weights.ravel(), x)


def compare(train: Dataset, test: Dataset, rate: float, epochs: int) -> list[float]:
    fits = (fit(train, degree, rate, epochs) for degree in (1, 3))
    return [descent.mse(predict(weights, test["x"]), test["y"]) for weights in fits]
