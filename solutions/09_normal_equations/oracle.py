"""LAPACK's solvers, through NumPy and SciPy."""

import numpy as np
from arrays import Array
from scipy.linalg import lu, solve_triangular


def normal_equations(features: Array, y: Array) -> tuple[Array, Array]:
    return np.einsum("ij,ik->jk", features, features), np.einsum("ij,ik->jk", features, y)


def back_substitute(upper: list[Array], b: Array) -> Array:
    return np.asarray(solve_triangular(np.array(upper), b))


def solve(a: Array, b: Array) -> Array | bool:
    """On a matrix that is singular or nearly so, the probe records only whether it is."""
    singular_values = np.linalg.svd(a, compute_uv=False)
    if singular_values[-1] <= 1e-9 * singular_values[0]:
        pivots = np.diag(lu(a)[2])
        return bool(np.abs(pivots).min() <= 1e-12 * np.abs(a).max())
    return np.asarray(np.linalg.solve(a, b))
