"""PyTorch's descent, run to the end and cut afterwards; the elbow by a cross product."""

import numpy as np
import torch
from arrays import Array, Dataset


def checkpoint(weights: Array, loss: float, lowest: float) -> Array | None:
    return weights if np.less(loss, lowest) else None


def train(
    start: Array, training: Dataset, validation: Dataset, rate: float, epochs: int, patience: int
) -> tuple[list[float], Array]:
    weights = torch.tensor(start, requires_grad=True)
    optimiser = torch.optim.SGD([weights], lr=rate)

    def loss_on(data: Dataset) -> torch.Tensor:
        prediction = torch.tensor(data["x"]) @ weights
        return torch.nn.functional.mse_loss(prediction, torch.tensor(data["y"]))

    losses, history = [], []
    for _ in range(epochs):
        losses.append(loss_on(validation).item())
        history.append(weights.detach().numpy().copy())
        optimiser.zero_grad()
        torch.autograd.backward(loss_on(training))
        optimiser.step()
    stale = (t for t in range(epochs) if t - np.argmin(losses[: t + 1]) >= patience)
    kept = losses[: next(stale, epochs) + 1]
    return kept, history[np.argmin(kept)]


def elbow(losses: Array) -> int:
    points = np.column_stack([np.arange(len(losses)), losses - losses[0], np.zeros(len(losses))])
    return int(np.argmax(np.cross(points, points[-1])[:, 2]))
