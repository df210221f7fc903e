"""NumPy's residuals."""

import numpy as np
from arrays import Array


def residuals(prediction: Array, y: Array) -> Array:
    return np.subtract(y, prediction)
