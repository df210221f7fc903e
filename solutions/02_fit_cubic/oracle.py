"""PyTorch's loss, autograd and optimiser."""

import numpy as np
import torch
from arrays import Array


def features(x: Array, degree: int) -> Array:
    return np.vander(x.ravel(), degree + 1, increasing=True)


def mse(prediction: Array, y: Array) -> float:
    return torch.nn.functional.mse_loss(torch.tensor(prediction), torch.tensor(y)).item()


def train(features: Array, y: Array, rate: float, epochs: int) -> tuple[list[float], Array]:
    weights = torch.zeros(features.shape[1], 1, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.SGD([weights], lr=rate)
    losses = []
    for _ in range(epochs):
        optimiser.zero_grad()
        loss = torch.nn.functional.mse_loss(torch.tensor(features) @ weights, torch.tensor(y))
        losses.append(loss.item())
        torch.autograd.backward(loss)
        optimiser.step()
    return losses, weights.detach().numpy()
