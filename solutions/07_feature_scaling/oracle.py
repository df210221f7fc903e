"""scikit-learn's scaler, and a refit to the predictions for the raw weights."""

import numpy as np
from arrays import Array
from sklearn.preprocessing import StandardScaler, add_dummy_feature


def fit_scaler(columns: Array) -> tuple[Array, Array]:
    scaler = StandardScaler().fit(columns)
    return scaler.mean_, scaler.scale_


def standardise(train: Array, test: Array) -> list[Array] | bool:
    """Of a column in tiny units, the probe records only whether it is stretched."""
    scaler = StandardScaler().fit(train[:, 1:])
    both = [add_dummy_feature(scaler.transform(rows[:, 1:])) for rows in (train, test)]
    return bool(1.1 < both[1].max() < 4) if scaler.scale_.max() < 1e-5 else both


def unscale(weights: Array, scaler: dict[str, Array]) -> Array:
    raw = np.eye(len(weights))[:, 1:]
    predictions = add_dummy_feature((raw - scaler["mean"]) / scaler["scale"]) @ weights
    return np.asarray(np.linalg.solve(add_dummy_feature(raw), predictions))
