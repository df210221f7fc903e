"""The penalty as it is defined, and scikit-learn's fits of rescaled columns."""

import numpy as np
from arrays import Array
from sklearn.linear_model import Lasso, Ridge


def penalty(features: Array, weights: Array, strength: float, q: float) -> float:
    terms = (
        weight * (column - column.mean())
        for weight, column in zip(weights, features.T, strict=True)
    )
    return strength * float(sum(np.mean(np.abs(term) ** q) for term in terms))


def spreads(features: Array, q: float) -> Array:
    norms = np.linalg.norm(features - features.mean(axis=0), ord=q, axis=0)
    return np.asarray(norms / len(features) ** (1 / q))


def fit(features: Array, y: Array, strength: float, q: float) -> Array:
    scales = spreads(features, q)[1:]
    lasso = Lasso(alpha=strength / 2, tol=1e-15, max_iter=100_000)
    model = lasso if q == 1 else Ridge(alpha=len(y) * strength)
    model.fit(features[:, 1:] / scales, y.ravel())
    return np.append(model.intercept_, model.coef_ / scales)
