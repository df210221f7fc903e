"""Computes each step's results with NumPy, scikit-learn or PyTorch, on the checker's own inputs.

    python crates/programs/author/oracle/run.py [NUMBER...]

A lesson's `oracle.py` has one function for each step that returns numbers. It gets the arguments
that the step's snapshot holds, in order, and never sees the results there. What it returns is
flattened into `oracle.json`, which `cargo test` compares with the snapshots.
"""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from lessons import ROOT, oracle_of


def argument(value: Any) -> Any:
    """A recorded value as Python: arrays for tensors, and a dict for a struct or a tuple."""
    if value == "nothing":
        return None
    ((kind, content),) = value.items()
    match kind:
        case "numbers":
            array = np.array(content["values"].split(), dtype=float).reshape(content["shape"])
            return array if content["shape"] else float(array)
        case "generator":
            return np.array(content.split(), dtype=float)
        case "exact":
            return content if content[0].isupper() else json.loads(content)
        case "list":
            return [argument(item) for item in content]
        case "fields":
            return {name: argument(item) for name, item in content}
        case _:
            return content


def words(result: Any) -> list[str]:
    """A result in row order, spelt as Rust spells it."""
    if isinstance(result, np.ndarray | np.generic):
        result = result.tolist()
    if isinstance(result, list | tuple):
        return [word for item in result for word in words(item)]
    return [str(result).lower() if isinstance(result, bool) else str(result)]


def calls(lesson: Path, step: str) -> list[list[Any]]:
    body = (lesson / f"{step}.snap").read_text(encoding="utf-8").split("\n---\n", 1)[1]
    return [[argument(value) for _, value in case["call"]["inputs"]] for case in json.loads(body)]


def write_values(lesson: Path) -> None:
    oracle = vars(oracle_of(lesson.name))
    steps = tomllib.loads((lesson / "lesson.toml").read_text(encoding="utf-8"))["step"]
    values = {
        name: [" ".join(words(oracle[name](*call))) for call in calls(lesson, name)]
        for name in (step["name"] for step in steps)
        if name in oracle
    }
    path = ROOT / "solutions" / lesson.name / "oracle.json"
    path.write_text(json.dumps(values, indent=2) + "\n", encoding="utf-8")
    print(f"Wrote {path}")


if __name__ == "__main__":
    chosen = {int(number) for number in sys.argv[1:]}
    for folder in sorted(ROOT.glob("crates/lessons/[0-9]*")):
        if not chosen or int(folder.name[:2]) in chosen:
            write_values(folder)
