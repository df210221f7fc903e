"""NumPy's reader of tables, and scikit-learn's regression on Legendre polynomials."""

import numpy as np
from arrays import Array, Dataset
from sklearn.linear_model import LinearRegression


def parse(csv: str) -> Array | str:
    try:
        table = np.genfromtxt(
            csv.splitlines(), delimiter=",", skip_header=1, usecols=(1, 2), loose=False
        )
    except ValueError:
        return "Err"
    readings = table[~np.isnan(table[:, 1])]
    return "Err" if np.isnan(readings).any() else np.asarray(readings.T)


def split(data: Dataset, year: float) -> list[Array]:
    before = data["x"] < year
    return [data[name][rows] for rows in (before, ~before) for name in "xy"]


def forecast(train: Dataset, degree: int, years: Array) -> Array:
    def features(t: Array) -> Array:
        scaled = (t.ravel() - train["x"].mean()) / np.ptp(train["x"]) * 2
        trend = np.polynomial.legendre.legvander(scaled, degree)[:, 1:]
        wave = np.exp(2j * np.pi * t)
        return np.hstack([trend, wave.real, wave.imag])

    fit = LinearRegression(tol=0).fit(features(train["x"]), train["y"])
    return np.asarray(fit.predict(features(years)))
