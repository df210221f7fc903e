"""One fit with pandas and NumPy: python bench/lab_peer.py FILE DEGREE"""

import json
import sys

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial


def main() -> None:
    table = pd.read_csv(sys.argv[1])
    x, y = table["x"].to_numpy(), table["y"].to_numpy()
    fit = Polynomial.fit(x, y, int(sys.argv[2]))
    coefficients = fit.convert().coef.tolist()
    print(json.dumps({"coefficients": coefficients, "train_mse": np.mean((fit(x) - y) ** 2)}))


if __name__ == "__main__":
    main()
