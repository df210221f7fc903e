"""What the learner's benchmarks share."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def seconds(command: Sequence[str | Path], folder: Path, status: int = 0) -> float:
    """The wall time of a whole process, which has to end with `status`."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    elapsed = time.perf_counter() - start
    if done.returncode != status:
        raise SystemExit(f"{command} ended with {done.returncode}:\n{done.stderr.decode()}")
    return elapsed


def clone(folder: Path) -> Path:
    """A fresh clone of the committed course, with its crates downloaded."""
    seconds(["git", "clone", "--quiet", ROOT, folder / "course"], folder)
    seconds(["cargo", "fetch"], folder / "course")
    return folder / "course"


def report(what: str, ours: float, peer: float, most: float) -> None:
    verdict = "met" if ours <= most * peer else "MISSED"
    print(f"{what:42} {ours:8.3f} s  {ours / peer:5.2f} x peer (at most {most}): {verdict}")
