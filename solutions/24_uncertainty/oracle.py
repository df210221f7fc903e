"""statsmodels' ordinary least squares, and its intervals."""

import numpy as np
from arrays import Array
from scipy.stats import norm
from statsmodels.regression._prediction import PredictionResults
from statsmodels.regression.linear_model import OLS


def standard_errors(features: Array, y: Array, at: Array) -> tuple[float, Array]:
    fit = OLS(y.ravel(), features).fit()
    return np.sqrt(fit.scale), fit.get_prediction(at).se_mean


def bootstrap(features: Array, y: Array, at: Array, resamples: list[list[int]]) -> Array:
    curves = [OLS(y[rows].ravel(), features[rows]).fit().predict(at) for rows in resamples]
    return np.asarray(np.std(curves, axis=0))


def bands(fit: Array, errors: Array, s: float, t: float) -> list[Array]:
    results = PredictionResults(fit, errors**2, s**2, dist="norm")
    # It takes the share to be missed, and works out the multiplier from that.
    return [results.conf_int(obs=new, alpha=2 * norm.sf(t)).T for new in (False, True)]
