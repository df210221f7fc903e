"""Lessons 01 to 04 in NumPy and matplotlib, as a student would hand them in to otter-grader."""

import io

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Array = NDArray[np.float64]
Data = tuple[Array, Array]
COEFFICIENTS = [4.0, -0.7, 1.2, -0.5]


def grid(start: float, end: float, n: int) -> Array:
    return start + np.arange(n, dtype=np.float64) * (end - start) / (n - 1)


def true_curve(coefficients: list[float], x: Array) -> Array:
    return features(x, len(coefficients) - 1) @ np.array(coefficients)


def observe(coefficients: list[float], x: Array, sigma: float, seed: int) -> Array:
    return true_curve(coefficients, x) + np.random.default_rng(seed).normal(0, sigma, len(x))


def plot_curves(data: Data, x: Array, curves: list[Array]) -> Figure:
    figure, axes = plt.subplots()
    axes.scatter(*data)
    for curve in curves:
        axes.plot(np.sort(x), curve[np.argsort(x)])
    axes.set(xlabel="x", ylabel="y")
    return figure


def features(x: Array, degree: int) -> Array:
    return np.stack([x**k for k in range(degree + 1)], axis=1)


def mse(prediction: Array, y: Array) -> float:
    return float(np.mean((prediction - y) ** 2))


def train(columns: Array, y: Array, rate: float, epochs: int) -> tuple[Array, list[float]]:
    weights = np.zeros(columns.shape[1])
    losses = []
    for _ in range(epochs):
        prediction = columns @ weights
        losses.append(mse(prediction, y))
        if not np.isfinite(losses[-1]):
            break
        weights -= rate * 2 / len(y) * columns.T @ (prediction - y)
    return weights, losses


def plot_losses(losses: list[float]) -> Figure:
    figure, axes = plt.subplots()
    axes.semilogy(losses)
    axes.set(xlabel="epoch", ylabel="mean squared error")
    return figure


def fit(data: Data, degree: int, rate: float, epochs: int) -> Array:
    return train(features(data[0], degree), data[1], rate, epochs)[0]


def predict(weights: Array, x: Array) -> Array:
    return features(x, len(weights) - 1) @ weights


def compare(data: Data, test: Data, rate: float, epochs: int) -> list[float]:
    return [mse(predict(fit(data, degree, rate, epochs), test[0]), test[1]) for degree in (1, 3)]


def descent_sweep(data: Data, degrees: list[int], rate: float, epochs: int) -> list[list[float]]:
    with np.errstate(over="ignore", invalid="ignore"):
        return [train(features(data[0], degree), data[1], rate, epochs)[1] for degree in degrees]


def exact_fit(data: Data, degree: int) -> Array:
    return np.asarray(np.linalg.lstsq(features(data[0], degree), data[1])[0], dtype=np.float64)


def exact_sweep(data: Data, test: Data, degrees: list[int]) -> list[list[float]]:
    fits = [exact_fit(data, degree) for degree in degrees]
    return [[mse(predict(weights, x), y) for x, y in (data, test)] for weights in fits]


def diagnose(train_error: float, test_error: float, sigma: float) -> str:
    if not np.isfinite([train_error, test_error]).all():
        return "diverged"
    if train_error > 2 * sigma**2:
        return "underfit"
    return "overfit" if test_error > 2 * sigma**2 else "good"


def sample(n: int, seed: int) -> Data:
    x = grid(-2.5, 2.5, n)
    return x, observe(COEFFICIENTS, x, 1.2, seed)


# One plot is drawn for each lesson, as on a feedback page of ours.
a, few = sample(150, 42), sample(18, 42)
truth = true_curve(COEFFICIENTS, a[0])
figures = [
    plot_curves(a, a[0], [truth]),
    plot_losses(train(features(a[0], 3), a[1], 0.001, 2500)[1]),
    plot_curves(a, a[0], [truth, *(predict(fit(a, d, 0.01, 800), a[0]) for d in (1, 3))]),
    plot_curves(few, a[0], [truth, *(predict(exact_fit(few, d), a[0]) for d in (1, 3, 7, 15))]),
]
for drawn in figures:
    drawn.savefig(io.StringIO(), format="svg")
plt.close("all")
