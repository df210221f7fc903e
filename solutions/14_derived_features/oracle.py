"""NumPy's functions and masks, and scikit-learn's regression with an intercept of its own."""

import numpy as np
from arrays import Array, Dataset
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error


def root_and_sine(x: Array) -> Array:
    with np.errstate(invalid="raise"):
        return np.hstack([np.sqrt(x), np.sin(x)])


def derived_features(x: Array) -> Array | str:
    """The features, or "Err" for an error."""
    try:
        return np.hstack([np.ones_like(x), root_and_sine(x)])
    except FloatingPointError:
        return "Err"


def fit_and_predict(train: Dataset, new_x: Array) -> list[Array]:
    model = LinearRegression(tol=0).fit(root_and_sine(train["x"]), train["y"])
    return [model.intercept_, model.coef_, model.predict(root_and_sine(new_x))]


def inside_and_outside(prediction: Array, test: Dataset, seen: dict[str, float]) -> list[float]:
    inside = np.clip(test["x"], seen["low"], seen["high"]) == test["x"]
    return [mean_squared_error(test["y"][rows], prediction[rows]) for rows in (inside, ~inside)]
