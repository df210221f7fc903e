"""SciPy's splines, which use no truncated powers."""

import numpy as np
from arrays import Array, Dataset
from scipy.interpolate import CubicSpline, PPoly, make_interp_spline


def cubic_basis(x: Array, knots: Array) -> Array:
    """A truncated cube is the third integral of a step of height 6."""
    t = x.ravel()
    steps = [PPoly([[0.0, 6.0]], [knot - 1, knot, knot + 1]) for knot in knots]
    cubes = [step.antiderivative(3)(t) for step in steps]
    return np.column_stack([np.vander(t, 4, increasing=True), *cubes])


def natural_basis(x: Array, knots: Array) -> Array:
    """A knot's column is the second integral of a triangle, which is 0 after the last knot."""
    t = x.ravel()
    *others, second_last, last = knots
    columns = [np.ones_like(t), t]
    for knot in others:
        corners = [knot - 1, knot, second_last, last, last + 1]
        peak = 6 * (second_last - knot) / (last - knot)
        triangle = make_interp_spline(corners, [0, 0, peak, 0, 0], k=1)
        columns.append(triangle.antiderivative(2)(t))
    return np.column_stack(columns)


def forecast(train: Dataset, knot_count: int, years: Array) -> Array:
    """The weights here are the spline's values at its knots."""
    knots = np.linspace(train["x"].min(), train["x"].max(), int(knot_count))
    splines = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")

    def features(t: Array) -> Array:
        inside = np.clip(t, knots[0], knots[-1])
        return splines(inside.ravel()) + (t - inside) * splines(inside.ravel(), 1)

    return features(years) @ np.linalg.lstsq(features(train["x"]), train["y"])[0]
