"""PyTorch's descent and second derivatives, and NumPy's eigenvalues."""

import numpy as np
import torch
from arrays import Array
from lessons import oracle_of

descent = oracle_of("02_fit_cubic")


def sweep(features: Array, y: Array, rates: Array, epochs: int) -> Array:
    last = np.array([descent.train(features, y, rate, epochs)[0][-1] for rate in rates])
    return np.where(np.isnan(last), np.inf, last)


def hessian(features: Array) -> Array:
    def loss(weights: torch.Tensor) -> torch.Tensor:
        return (torch.tensor(features) @ weights - 1).square().mean()

    anywhere = torch.zeros(features.shape[1], dtype=torch.float64)
    return np.asarray(torch.func.jacrev(torch.func.grad(loss))(anywhere).numpy())


def largest_stable_rate(hessian: Array) -> float:
    return float(2 / np.linalg.eigvalsh(hessian).max())
