"""NumPy's copies, and the expected loss by Gauss-Hermite quadrature over the noise."""

import itertools

import numpy as np
from arrays import Array, Dataset


def augment(
    data: Dataset,
    degree: int,
    copies: int,
    on_x: float,
    on_features: float,
    x_draws: Array,
    feature_draws: Array,
) -> tuple[Array, Array]:
    x = np.tile(data["x"].ravel(), copies)
    features = np.vander(x + on_x * x_draws[: len(x)], degree + 1, increasing=True)
    features[:, 1:] += on_features * feature_draws[: len(x) * degree].reshape(-1, degree)
    return features, np.tile(data["y"].ravel(), copies)


def expected_loss(features: Array, y: Array, weights: Array, s: float) -> float:
    nodes, masses = np.polynomial.hermite_e.hermegauss(3)
    total = 0.0
    for choice in itertools.product(range(3), repeat=features.shape[1] - 1):
        noisy = features + s * np.append(0.0, nodes[list(choice)])
        chance = np.prod(masses[list(choice)] / masses.sum())
        total += float(chance * np.mean((noisy @ weights - y) ** 2))
    return total


def shifted_copies(features: Array, y: Array, s: float) -> tuple[Array, Array]:
    d = features.shape[1] - 1
    shifts = s * np.sqrt(d) * np.kron(np.eye(d + 1)[1:], [[1], [-1]])
    return features + shifts[:, np.newaxis], np.tile(y.ravel(), 2 * d)
