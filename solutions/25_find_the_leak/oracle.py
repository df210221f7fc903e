"""scikit-learn's pipeline and cross-validation, which keep held-out rows out of every fit."""

import numpy as np
from arrays import Array, Dataset
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, add_dummy_feature


def split(data: Dataset, order: list[int], held_out: int) -> list[Array]:
    rising = np.argsort(data["y"].ravel())
    held = np.isin(rising, order[:held_out])
    return [data[name][rising[part]] for part in (~held, held) for name in "xy"]


def features(training: Array, test: Array, degree: int) -> list[Array]:
    steps = make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler())
    steps.fit(training)
    return [add_dummy_feature(steps.transform(x)) for x in (training, test)]


def score(data: Dataset, folds: list[list[int]], strength: float) -> float:
    x, y = data["x"], data["y"].ravel()
    errors = []
    for fold in folds:
        rest = np.setdiff1d(np.arange(len(y)), fold)
        # The column of ones gets no weight, since `Ridge` centres it away.
        model = Ridge(alpha=len(rest) * strength)
        errors += list(
            cross_val_score(model, x, y, cv=[(rest, fold)], scoring="neg_mean_squared_error")
        )
    return -float(np.mean(errors))
