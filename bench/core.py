"""Every public function of `polyreg` beside NumPy or scikit-learn, in one run.

    python bench/core.py [--cpu] [--sizes NAME ...] [--only FUNCTION ...]

It needs scikit-learn, and PyTorch as the peer of `autograd_gradient`. The Rust side is
crates/polyreg/examples/timed.rs, under the profile and the environment of a lesson's program. A
ratio is the peer's time over ours, so above 1 `polyreg` is the faster.
"""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import torch
from numpy.polynomial import Chebyshev, chebyshev, polynomial
from numpy.typing import NDArray
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_info, threadpool_limits
from timing import ROOT, seconds

Array = NDArray[np.float64]
Peer = Callable[[], Any]
EXAMPLE = ["--quiet", "--package", "polyreg", "--example", "timed"]
# As in timed.rs.
RATE, EPOCHS, LAMBDA = 0.001, 100, 0.001
ROUNDS, ROUND_SECONDS, SPIN_SECONDS = 3, 0.015, 0.12


@dataclass(frozen=True)
class Size:
    rows: int
    degree: int
    inputs: int
    joint_degree: int
    # Whether the solvers get the products of all inputs, or the powers of one.
    joint: bool = False


SIZES = {
    "small": Size(150, 3, 2, 2),
    "medium": Size(4_000, 7, 3, 3, joint=True),
    "large": Size(200_000, 10, 2, 3),
    "long": Size(1_000_000, 4, 2, 1),
    "wide": Size(5_000, 100, 10, 3, joint=True),
}
LARGE = ["large", "long", "wide"]
# A size is left out for a function whose own input it does not make larger.
BY_COLUMNS = {"terms", "solve", "symmetric_eigen"}
BY_ROWS = {
    *("column", "folds", "linspace", "mse", "Interval::of", "Interval::map"),
    *("normal", "uniform", "permutation", "add_noise"),
    *("Recipe::truth", "Recipe::sample", "Puzzle::truth", "Puzzle::sample"),
}
LEFT_OUT = {"large": BY_COLUMNS | {"rng"}, "long": BY_COLUMNS | {"rng"}, "wide": BY_ROWS | {"rng"}}


def inputs_of(size: Size) -> dict[str, Array]:
    rng = np.random.default_rng(1)
    inputs = rng.uniform(-1, 1, (size.rows, size.inputs))
    x = inputs[:, :1].copy()
    y = np.sin(3 * x) + inputs[:, 1:2] ** 2 + rng.normal(0, 0.3, x.shape)
    expand = PolynomialFeatures(size.joint_degree if size.joint else size.degree)
    features = expand.fit_transform(inputs if size.joint else x)
    return {
        "x": x,
        "y": y,
        "inputs": inputs,
        "features": features,
        "weights": rng.normal(size=(features.shape[1], 1)),
        "square": features.T @ features,
        "targets": features.T @ y,
    }


def peers(size: Size, given: dict[str, Array]) -> dict[str, Peer]:
    x, y, weights, targets = (given[name].ravel() for name in ["x", "y", "weights", "targets"])
    inputs, features, square = given["inputs"], given["features"], given["square"]
    n, degree, rng = size.rows, size.degree, np.random.default_rng(0)
    order, varying = np.arange(n) * 7919 % n, features[:, 1:].copy()
    coefficients, cubic = np.full(degree + 1, 0.5), np.array([4.0, -0.7, 1.2, -0.5])
    middle, half = (x.max() + x.min()) / 2, (x.max() - x.min()) / 2
    scaler, curve = StandardScaler().fit(features), Chebyshev.fit(x, y, degree)
    expand = PolynomialFeatures(size.joint_degree).fit(inputs)
    four_inputs = rng.uniform(-1, 1, (n, 4))

    def fit_surface() -> Array:
        return np.linalg.lstsq(expand.transform(inputs), y)[0]

    def descend(w: Array, epochs: int) -> tuple[Array, list[float]]:
        losses = []
        for _ in range(epochs):
            residuals = features @ w - y
            losses.append(float(residuals @ residuals) / n)
            w = w - RATE * 2 / n * (features.T @ residuals)
        return w, losses

    def autograd() -> Array:
        w = torch.tensor(weights, requires_grad=True)
        loss = (torch.from_numpy(features) @ w - torch.from_numpy(y)).square().mean()
        return torch.autograd.grad(loss, w)[0].numpy()

    def weights_of(model: Any) -> Array:
        return np.append(model.fit(varying, y).intercept_, model.coef_)

    def sample() -> Array:
        noise = np.random.default_rng(1).normal(0, 1.2, n)
        return polynomial.polyval(np.linspace(-2.5, 2.5, n), cubic) + noise

    def puzzle_truth(rows: Array) -> Array:
        a, b, d = ((rows[:, j] - 0.1) / 0.9 for j in [0, 1, 3])
        return 60 + 9 * np.cos(np.pi * b) + 6 * a * d + 4 * a + 3 * d * d

    def puzzle_sample() -> Array:
        rows = np.column_stack([rng.permutation(np.linspace(-1, 1, n)) for _ in range(4)])
        return puzzle_truth(rows) + rng.standard_normal(n)

    def terms() -> list[tuple[int, ...]]:
        lengths, names = range(size.joint_degree + 1), range(size.inputs)
        return [term for k in lengths for term in combinations_with_replacement(names, k)]

    surface = fit_surface()
    return {
        "column": lambda: np.array(x),
        "matrix": lambda: np.array(features),
        "values": lambda: features.flatten(),
        "take_rows": lambda: features.take(order, axis=0),
        "Dataset::take": lambda: (features.take(order, axis=0), y.take(order))[1],
        # `array_split` alone gives views, where `folds` gives lists of their own.
        "folds": lambda: [fold.copy() for fold in np.array_split(order, 5)],
        "linspace": lambda: np.linspace(-1, 1, n),
        "evaluate": lambda: polynomial.polyval(x, coefficients),
        "Recipe::truth": lambda: polynomial.polyval(x, cubic),
        "Recipe::sample": sample,
        "Puzzle::truth": lambda: puzzle_truth(four_inputs),
        "Puzzle::sample": puzzle_sample,
        "rng": lambda: np.random.default_rng(1),
        "normal": lambda: rng.standard_normal(n),
        "uniform": lambda: rng.uniform(-1, 1, n),
        "permutation": lambda: rng.permutation(n),
        "add_noise": lambda: y + rng.normal(0, 0.5, n),
        "powers": lambda: np.vander(x, degree + 1, increasing=True),
        "chebyshev": lambda: chebyshev.chebvander(x, degree),
        "with_ones": lambda: np.hstack([np.ones((n, 1)), features]),
        "terms": terms,
        "products": lambda: expand.transform(inputs),
        "Interval::of": lambda: (x.min(), x.max()),
        "Interval::map": lambda: (x - middle) / half,
        "Scaler::fit": lambda: StandardScaler().fit(features).scale_,
        "Scaler::apply": lambda: scaler.transform(features),
        "mse": lambda: np.mean((x - y) ** 2),
        "least_squares": lambda: np.linalg.lstsq(features, y)[0],
        "ridge": lambda: weights_of(Ridge(n * LAMBDA)),
        # This stops at scikit-learn's default tolerance, where `polyreg` goes on to the optimum.
        "elastic_net": lambda: weights_of(ElasticNet(0.75 * LAMBDA, l1_ratio=1 / 3)),
        "Polynomial::fit": lambda: Chebyshev.fit(x, y, degree),
        "Polynomial::predict": lambda: curve(x),
        "Surface::fit": fit_surface,
        "Surface::predict": lambda: expand.transform(inputs) @ surface,
        "gradient_descent": lambda: descend(np.zeros_like(weights), EPOCHS)[1],
        "gradient_descent_from": lambda: descend(weights, 3)[0],
        "autograd_gradient": autograd,
        "curvatures": lambda: 2 / n * np.linalg.svd(features, compute_uv=False) ** 2,
        "solve": lambda: np.linalg.solve(square, targets),
        "symmetric_eigen": lambda: np.linalg.eigh(square)[0][::-1],
    }


@dataclass(frozen=True)
class Side:
    """Makes a number of calls and gives the last result, under a clock of its own."""

    run: Callable[[int], Any]
    clock: Callable[[], float]

    def each(self, calls: int) -> float:
        start = self.clock()
        self.run(calls)
        return (self.clock() - start) / calls

    def turn(self, calls: int) -> float:
        # The other side's threads may spin on for a while, on a core that this one needs.
        started = time.perf_counter()
        while time.perf_counter() - started < SPIN_SECONDS:
            self.run(calls)
        return self.each(calls)

    def calls_for_a_round(self) -> int:
        calls = 1
        while (taken := calls * self.each(calls)) < ROUND_SECONDS / 4:
            calls *= 8
        return max(1, round(calls * ROUND_SECONDS / taken))


@contextmanager
def program(size: Size, given: dict[str, Array]) -> Iterator["subprocess.Popen[str]"]:
    with tempfile.TemporaryDirectory() as folder:
        for name, array in given.items():
            np.save(Path(folder) / name, array)
        command = ["cargo", "run", *EXAMPLE, folder, str(size.degree), str(size.joint_degree)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as child:
            yield child


def ask(child: "subprocess.Popen[str]", name: str, calls: int) -> list[float]:
    assert child.stdin and child.stdout
    print(name, calls, file=child.stdin, flush=True)
    return json.loads(child.stdout.readline())


def repeat(peer: Peer, calls: int) -> Any:
    for _ in range(calls - 1):
        peer()
    return peer()


def race(child: "subprocess.Popen[str]", name: str, peer: Peer, cpu: bool) -> list[float]:
    """Our best time for a call and the peer's, from rounds that take turns."""
    # Linux numbers the clock of a process's CPU time in this way.
    childs_cpu = partial(time.clock_gettime, ~child.pid << 3 | 2) if cpu else None
    sides = [
        Side(partial(ask, child, name), childs_cpu or time.perf_counter),
        Side(partial(repeat, peer), time.process_time if cpu else time.perf_counter),
    ]
    if ours := sides[0].run(1):
        tolerance = 1e-2 if name == "elastic_net" else 1e-7
        theirs = np.ravel(peer())[: len(ours)]
        np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=name)
    plan = [(side, side.calls_for_a_round()) for side in sides]
    rounds = [[side.turn(calls) for side, calls in plan] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true", help="CPU time on one thread (Linux only)")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--only", nargs="+", metavar="FUNCTION")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.cpu:
        threadpool_limits(1)
        torch.set_num_threads(1)
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(f"The peer's BLAS: {blas.get('architecture')} kernels, {blas['num_threads']} threads")
    seconds(["cargo", "build", *EXAMPLE], ROOT)

    ratios: dict[tuple[str, str], float] = {}
    for label in options.sizes:
        size = SIZES[label]
        given = inputs_of(size)
        print(f"\n{label}: {size}, {given['features'].shape[1]} features")
        with program(size, given) as child:
            for name, peer in peers(size, given).items():
                if name in (options.only or [name]) and name not in LEFT_OUT.get(label, ()):
                    ours, theirs = race(child, name, peer, options.cpu)
                    ratios[label, name] = theirs / ours
                    times = f"{1e6 * ours:11.1f} µs, peer {1e6 * theirs:11.1f} µs"
                    print(f"  {name:22} {times} {theirs / ours:7.2f}", flush=True)

    print("\nGeometric means (the targets are 10 on small inputs, and 1.5 on the large three)")
    groups = {label: [label] for label in options.sizes} | {" + ".join(LARGE): LARGE}
    for group, labels in groups.items():
        if chosen := [ratio for (label, _), ratio in ratios.items() if label in labels]:
            print(f"  {group:22} {geometric_mean(chosen):.2f}")
    print("Slower than the peer")
    for (label, name), ratio in ratios.items():
        if ratio < 1:
            print(f"  {name:22} {label:8} {ratio:.2f}")


if __name__ == "__main__":
    main()
