"""PyTorch's batch sampler and optimiser."""

import numpy as np
import torch
from arrays import Array, Dataset
from lessons import oracle_of
from torch.utils.data import BatchSampler

descent = oracle_of("05_gradient_by_hand")


def batches(data: Dataset, size: int, order: list[int]) -> list[list[Array]]:
    sampler = BatchSampler(order, size, drop_last=False)
    return [[data["x"][rows], data["y"][rows]] for rows in sampler]


def epoch(batches: list[Dataset], start: Array, rate: float) -> Array:
    weights = start
    for batch in batches:
        _, weights = descent.descend(batch["x"], batch["y"], weights, rate, 1)
    return weights


def train(
    data: Dataset, size: int, rate: float, epochs: int, orders: list[list[int]]
) -> tuple[list[float], Array]:
    weights: Array = np.zeros((data["x"].shape[1], 1))
    losses = []
    for order in orders[:epochs]:
        losses.append(descent.loss(data["x"], data["y"], torch.tensor(weights)).item())
        weights = epoch([{"x": x, "y": y} for x, y in batches(data, size, order)], weights, rate)
    return losses, weights
