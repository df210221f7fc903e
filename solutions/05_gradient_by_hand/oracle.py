"""SciPy's finite difference, and PyTorch's autograd and optimiser."""

import numpy as np
import torch
from arrays import Array
from scipy.optimize import approx_fprime


def loss(features: Array, y: Array, weights: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.mse_loss(torch.tensor(features) @ weights, torch.tensor(y))


def finite_difference(features: Array, y: Array, weights: Array, h: float) -> Array:
    def at(w: Array) -> float:
        return float(loss(features, y, torch.tensor(w)[:, None]))

    return np.asarray(approx_fprime(weights.ravel(), at, h))


def gradient(features: Array, y: Array, weights: Array) -> Array:
    followed = torch.tensor(weights, requires_grad=True)
    return np.asarray(torch.autograd.grad(loss(features, y, followed), followed)[0].numpy())


def descend(
    features: Array, y: Array, start: Array, rate: float, epochs: int
) -> tuple[list[float], Array]:
    weights = torch.tensor(start, requires_grad=True)
    optimiser = torch.optim.SGD([weights], lr=rate)
    losses = []
    for _ in range(epochs):
        optimiser.zero_grad()
        current = loss(features, y, weights)
        losses.append(current.item())
        torch.autograd.backward(current)
        optimiser.step()
    return losses, weights.detach().numpy()
