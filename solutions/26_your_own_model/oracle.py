"""The solution's kind of model in scikit-learn, judged without the checker's fresh rows.

Leaving one training row out at a time estimates the same error, and the noise's variance is 1.
"""

import json

import numpy as np
from arrays import Array, Dataset
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import PolynomialFeatures, scale

PASS_MARK = 1.75


def predict(training: Dataset, _x: Array) -> str:
    inputs, y = scale(training["x"]), training["y"]
    features = np.hstack([PolynomialFeatures(2).fit_transform(inputs), inputs**3, inputs**4])
    predicted = cross_val_predict(LinearRegression(), features, y, cv=LeaveOneOut())
    return json.dumps("good" if np.mean((predicted - y) ** 2) <= PASS_MARK else "not good")
