"""`fit` with pandas and NumPy: python bench/lab_peer.py FILE DEGREE (one | same)

`one` makes a single fit. `same` makes the fits that `cargo xtask fit` makes, on the same folds.
"""

import json
import sys

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

FOLDS = 5


def main() -> None:
    path, degree, work = sys.argv[1], int(sys.argv[2]), sys.argv[3]
    table = pd.read_csv(path)
    x, y = table["x"].to_numpy(), table["y"].to_numpy()
    fit = Polynomial.fit(x, y, degree)
    result = {"coefficients": fit.convert().coef.tolist(), "train_mse": np.mean((fit(x) - y) ** 2)}
    if work == "same":
        # As in crates/fit/src/solvers/folds.rs.
        row = np.arange(len(x), dtype=np.uint32)
        mixed = (row // FOLDS) * np.uint32(0x9E3779B9)
        start = ((mixed ^ (mixed >> 16)) * np.uint32(0x85EBCA6B)) >> 16
        fold = (row % FOLDS + FOLDS - start % FOLDS) % FOLDS
        for tried in range(degree + 1):
            if tried < degree:
                np.mean((Polynomial.fit(x, y, tried)(x) - y) ** 2)
            errors = np.empty(len(x))
            for held in (fold == k for k in range(FOLDS)):
                errors[held] = Polynomial.fit(x[~held], y[~held], tried)(x[held]) - y[held]
            result["cv_mse"] = np.mean(errors**2)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
