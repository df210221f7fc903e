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
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from timing import ROOT, report, seconds

BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
PEER = [sys.executable, str(Path(__file__).with_name("lab_peer.py"))]
DEGREE = "10"
REFITS = 100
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
    play = [str(BUILT / "polylings-site"), "play", "--no-open"]
    with subprocess.Popen(play, cwd=ROOT, stdout=subprocess.PIPE, text=True) as lab:
        try:
            assert lab.stdout
            address = re.search(r"http://([^/\s]+)", lab.stdout.readline())
            assert address
            server = http.client.HTTPConnection(address[1])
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
                    assert json.loads(reply)["degree"] == 25
                slow = sorted(times)[REFITS * 99 // 100 - 1]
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


def write(path: Path, rows: int) -> str:
    rng = random.Random(rows)
    with path.open("w") as file:
        file.write("x,y\n")
        file.writelines("{!r},{!r}\n".format(*point(rng)) for _ in range(rows))
    return str(path)


def fits(folder: Path, rounds: int) -> None:
    """Ours has its 66 fits, standard errors, bands, and intervals for a thousand predictions."""
    million, new = write(folder / "data.csv", 1_000_000), write(folder / "new.csv", 1000)
    arguments = ["fit", million, "--x", "x", "--y", "y", "--degree", DEGREE, "--predict", new]
    arguments += ["--json", "--plots", str(folder)]
    run(["cargo", "xtask", *arguments], 1)

    peer = run([*PEER, million, DEGREE], rounds)
    print(f"pandas and NumPy, a single fit: {peer.seconds:.3f} s, {peer.megabytes:.0f} MB")
    commands: dict[str, list[str | Path]] = {
        "the binary alone": [BUILT / "polylings-fit"],
        "cargo xtask fit": ["cargo", "xtask"],
    }
    for name, command in commands.items():
        ours = run([*command, *arguments], rounds)
        mine, theirs = ([*it.result["coefficients"], it.result["train_mse"]] for it in (ours, peer))
        assert all(math.isclose(a, b, rel_tol=1e-6) for a, b in zip(mine, theirs, strict=True))
        assert len(ours.result["prediction_intervals"]) == 1000
        report(f"{name}, {ours.megabytes:.0f} MB", ours.seconds, peer.seconds, 0.4)


def main() -> None:
    parser = argparse.ArgumentParser(description="The lab's speed")
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    for package in ["fit", "site"]:
        seconds(["cargo", "build", "--package", package], ROOT)
    refits()
    with tempfile.TemporaryDirectory() as folder:
        fits(Path(folder), rounds)


if __name__ == "__main__":
    main()
