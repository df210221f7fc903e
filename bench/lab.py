"""The lab's speed: a refit in `play`, and `fit` beside pandas with NumPy. Linux only.

    python bench/lab.py [--rounds N]

It needs pandas, and works in this copy of the course. It imports nothing large itself, since a
child's peak memory starts from its parent's.
"""

import argparse
import http.client
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from timing import ROOT, report, seconds

LAB = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "polylings-fit"
PEER = [sys.executable, str(Path(__file__).with_name("lab_peer.py"))]
DEGREE = "10"
REFITS = 300
SOLVERS: dict[str, dict[str, str | float]] = {
    "exact": {"kind": "exact"},
    "normal equations": {"kind": "normal"},
    "ridge": {"kind": "penalised", "lambda": 0.001, "l1_share": 0},
    "lasso": {"kind": "penalised", "lambda": 0.001, "l1_share": 1},
    "1,000 epochs": {"kind": "descent", "rate": 0.01, "scaled": True, "epochs": 1000},
}


@dataclass
class Run:
    seconds: float
    megabytes: float
    result: dict[str, Any]


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def point(rng: random.Random) -> tuple[float, float]:
    x = rng.uniform(-3, 3)
    return x, math.exp(x / 2) + math.sin(2 * x) + rng.gauss(0, 0.3)


def refits() -> None:
    """Drags one of 200 points, over one connection as a browser does."""
    rng = random.Random(1)
    points = [point(rng) for _ in range(200)]
    with subprocess.Popen([LAB, "play", "--no-open"], stdout=subprocess.PIPE, text=True) as lab:
        try:
            assert lab.stdout
            server = http.client.HTTPConnection(urlsplit(lab.stdout.readline().split()[-1]).netloc)
            for name, solver in SOLVERS.items():
                times = []
                for _ in range(REFITS):
                    points[0] = point(rng)
                    request = {"points": points, "degree": 25, "solver": solver, "view": [-3, 3]}
                    body = json.dumps(request).encode()
                    start = time.perf_counter()
                    server.request("POST", "/fit", body)
                    reply = server.getresponse().read()
                    times.append(1000 * (time.perf_counter() - start))
                    assert len(json.loads(reply)["coefficients"]) == 26
                slow = sorted(times)[REFITS * 99 // 100]
                goal = f" (at most 16): {verdict(slow <= 16)}" if name == "exact" else ""
                what = f"refit, 200 points, degree 25, {name}"
                print(f"{what:48} median {median(times):5.1f} ms, 99% in {slow:5.1f} ms{goal}")
        finally:
            lab.kill()


def run(command: Sequence[str | Path], rounds: int) -> Run:
    """The median time and the largest memory of a whole process."""
    times, megabytes = [], 0.0
    for _ in range(rounds):
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            assert child.stdout
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        times.append(time.perf_counter() - start)
        if status != 0:
            raise SystemExit(f"{command} failed")
        megabytes = max(megabytes, usage.ru_maxrss * 1024 / 1e6)
    return Run(median(times), megabytes, json.loads(output))


def fit_arguments(folder: Path, rows: int) -> list[str]:
    path, rng = folder / f"{rows}.csv", random.Random(2)
    with path.open("w") as file:
        file.write("x,y\n")
        file.writelines("{!r},{!r}\n".format(*point(rng)) for _ in range(rows))
    columns = ["--x", "x", "--y", "y"]
    return ["fit", str(path), *columns, "--degree", DEGREE, "--json", "--plots", str(folder)]


def fits(folder: Path, rounds: int) -> None:
    million = fit_arguments(folder, 1_000_000)
    one = run([*PEER, million[1], DEGREE, "one"], rounds)
    same = run([*PEER, million[1], DEGREE, "same"], 1)
    for name, peer in [("a single fit", one), ("the same 66 fits", same)]:
        print(f"pandas and NumPy, {name}: {peer.seconds:.3f} s, {peer.megabytes:.0f} MB")

    alone = run([LAB, *million], rounds)
    through_cargo = run(["cargo", "xtask", *million], rounds)
    for name, ours in [("the binary alone", alone), ("cargo xtask fit", through_cargo)]:
        mine, theirs = (
            [*result["coefficients"], result["train_mse"], result["cv_mse"]]
            for result in (ours.result, same.result)
        )
        assert all(math.isclose(a, b, rel_tol=1e-6) for a, b in zip(mine, theirs, strict=True))
        report(f"{name}, against the same fits", ours.seconds, same.seconds, 1)
        report(f"{name}, against a single fit", ours.seconds, one.seconds, 1)
        print(f"{name}: {ours.megabytes:.0f} MB (at most 300): {verdict(ours.megabytes <= 300)}")

    smaller = {n: run([LAB, *fit_arguments(folder, n)], rounds) for n in (100_000, 300_000)}
    for rows, ours in {**smaller, 1_000_000: alone}.items():
        print(f"{rows:9,} rows: {ours.seconds:.3f} s, {ours.megabytes:.0f} MB")
    growth = alone.seconds / smaller[100_000].seconds
    print(
        f"10 times the rows take {growth:.1f} times as long (at most 10): {verdict(growth <= 10)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="The lab's speed")
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    for package in ["xtask", "lab"]:
        seconds(["cargo", "build", "--package", package], ROOT)
    refits()
    with tempfile.TemporaryDirectory() as folder:
        fits(Path(folder), rounds)


if __name__ == "__main__":
    main()
