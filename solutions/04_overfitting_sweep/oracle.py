"""PyTorch's descent, and NumPy's exact fits."""

import numpy as np
from arrays import Dataset
from lessons import oracle_of

descent = oracle_of("02_fit_cubic")


def descent_sweep(data: Dataset, degrees: list[int], rate: float, epochs: int) -> list[list[float]]:
    def until_overflow(degree: int) -> list[float]:
        losses, _ = descent.train(descent.features(data["x"], degree), data["y"], rate, epochs)
        overflows = np.flatnonzero(~np.isfinite(losses))
        return losses[: overflows[0] + 1] if overflows.size else losses

    return [until_overflow(degree) for degree in degrees]


def exact_sweep(train: Dataset, test: Dataset, degrees: list[int]) -> list[list[float]]:
    fits = [np.polynomial.Legendre.fit(train["x"].ravel(), train["y"].ravel(), d) for d in degrees]
    return [[descent.mse(fit(data["x"]), data["y"]) for fit in fits] for data in (train, test)]


def diagnose(train_error: float, test_error: float, sigma: float) -> str:
    errors = np.array([train_error, test_error])
    rules = [not np.isfinite(errors).all(), *(errors > 2 * sigma**2), True]
    return ["Diverged", "Underfit", "Overfit", "Good"][int(np.argmax(rules))]
