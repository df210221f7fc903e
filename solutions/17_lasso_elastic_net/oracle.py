"""PyTorch's soft threshold, and one pass of scikit-learn's coordinate descent."""

import warnings

import numpy as np
import torch
from arrays import Array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNetCV, enet_path


def soft_threshold(z: float, threshold: float) -> float:
    return torch.nn.functional.softshrink(torch.tensor(z, dtype=torch.float64), threshold).item()


def sweep(features: Array, y: Array, weights: Array, strength: float, share: float) -> Array:
    columns, start = features[:, 1:], weights.ravel()[1:]
    intercept = np.mean(y.ravel() - columns @ start)
    # scikit-learn halves the squared error and the L2 penalty, but not the L1 penalty.
    l1, l2 = strength * share / 2, strength * (1 - share)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        _, path, _ = enet_path(
            columns,
            y.ravel() - intercept,
            l1_ratio=l1 / (l1 + l2),
            alphas=[l1 + l2],
            coef_init=start.copy(),
            precompute=False,
            max_iter=1,
            tol=0,
            do_screening=False,
        )
    return np.append(intercept, path)


def zeroing_lambda(features: Array, y: Array, share: float) -> float:
    search = ElasticNetCV(l1_ratio=share, alphas=2, eps=0.5, cv=2).fit(features[:, 1:], y.ravel())
    return 2 * float(search.alphas_[0])
