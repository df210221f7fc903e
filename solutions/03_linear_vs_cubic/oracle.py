"""PyTorch's descent, evaluated by NumPy."""

from arrays import Array, Dataset
from lessons import oracle_of

descent = oracle_of("02_fit_cubic")
true_curve = oracle_of("01_generate_data").true_curve


def fit(data: Dataset, degree: int, rate: float, epochs: int) -> Array:
    return descent.train(descent.features(data["x"], degree), data["y"], rate, epochs)[1]


def predict(weights: Array, x: Array) -> Array:
    return true_curve(weights.ravel(), x)


def compare(train: Dataset, test: Dataset, rate: float, epochs: int) -> list[float]:
    fits = (fit(train, degree, rate, epochs) for degree in (1, 3))
    return [descent.mse(predict(weights, test["x"]), test["y"]) for weights in fits]
