"""scikit-learn's folds and cross-validation."""

import numpy as np
from arrays import Array, Dataset
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler


def make_folds(order: list[int], k: int) -> list[list[int]]:
    return [[order[i] for i in held_out] for _, held_out in KFold(k).split(order)]


def cv_score(data: Dataset, folds: list[list[int]], degree: int) -> float:
    powers = PolynomialFeatures(degree)
    model = make_pipeline(StandardScaler(), powers, LinearRegression(fit_intercept=False, tol=0))
    rounds = [(np.setdiff1d(np.arange(len(data["x"])), fold), fold) for fold in folds]
    scoring = "neg_mean_squared_error"
    return -float(cross_val_score(model, data["x"], data["y"], cv=rounds, scoring=scoring).mean())


def best_degree(degrees: list[int], scores: Array) -> int:
    return degrees[int(np.argmin(scores))]
