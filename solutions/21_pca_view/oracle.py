"""NumPy's covariance, and scikit-learn's `PCA`."""

import numpy as np
from arrays import Array
from sklearn.decomposition import PCA


def covariance(x: Array) -> Array:
    return np.asarray(np.cov(x, rowvar=False, bias=True), dtype=np.float64)


def components(matrix: Array) -> tuple[Array, Array]:
    # PCA wants rows, so give it some whose covariance is a multiple of this matrix.
    root = np.linalg.cholesky(matrix).T
    pca = PCA(2, svd_solver="full").fit(np.vstack([root, -root]))
    directions = pca.components_.T
    return directions * np.sign(directions[0]), pca.explained_variance_ratio_


def project(x: Array, train: Array, directions: Array) -> Array:
    pca = PCA(2).fit(train)
    pca.components_ = directions.T
    return np.asarray(pca.transform(x))
