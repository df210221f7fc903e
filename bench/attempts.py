"""How often a newcomer's first attempt gets advice, and how soon.

    python bench/attempts.py [SET] [--kinds idea,slip] [--lessons 1,5] [--out FOLDER] [--verbose]

A set, in `bench/attempts/`, has several attempts at the steps of each lesson. Language models
wrote them from the pages and starters alone, without a compiler. The advice was developed on
`development`, and `held_out` is only for measuring. An attempt replaces one step of the solution.

This counts the attempts that get a cause or a line. Whether that is the real fault is for a reader
to judge: `--out` writes each attempt with what `check` printed. With `--rustlings PATH`, it also
times the advice beside `rustlings run`. It takes a few minutes.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from learner import rustlings_run
from timing import ROOT

TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


@dataclass
class Result:
    kind: str
    has_advice: bool
    has_cause_or_line: bool
    # From the start of `check` to its first advice.
    seconds: float | None
    report: str


def check(course: Path, *arguments: str) -> list[tuple[float, str]]:
    """Each line that `check` prints, with the seconds from its start."""
    command = [str(TARGET / "debug" / "xtask"), "check", *arguments]
    environment = os.environ | {"CARGO_TARGET_DIR": str(TARGET)}
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=course, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        lines = [(time.perf_counter() - start, line) for line in process.stdout or []]
    assert process.returncode < 2
    return lines


def kind_of(intended: str, verdict: dict[str, Any]) -> str:
    """By what happens, since the attempts were written without running them."""
    if verdict["status"] == "passed":
        return "right"
    if verdict["status"] == "compile_error":
        return "compile"
    if any(" returned an error" in step["message"] for step in verdict["steps"]):
        return "candle"
    return intended if intended in ("idea", "slip") else "other"


def measure(course: Path, lesson: str, attempt: dict[str, str]) -> Result:
    solution = (ROOT / "solutions" / f"{lesson}.rs").read_text(encoding="utf-8")
    step = re.search(rf"(?ms)^(///[^\n]*\n)*(pub fn {attempt['step']}\(.*?^}}\n)", solution)
    assert step
    before, code = solution[: step.start(2)], attempt["code"].strip() + "\n"
    source = before + code + solution[step.end() :]
    (course / "exercises" / f"{lesson}.rs").write_text(source, encoding="utf-8")
    lines = check(course, lesson)
    verdict = json.loads("".join(it for _, it in check(course, lesson, "--json")))["lessons"][0]

    advice = [it["text"].splitlines()[0] for it in verdict["advice"]]
    times = (seconds for seconds, line in lines if any(text in line for text in advice))
    is_found = any(it["suspects"] or it["mistake"] for it in verdict["steps"])
    numbered = enumerate(code.splitlines(), before.count("\n") + 1)
    listing = "\n".join(f"{number:5} | {line}" for number, line in numbered)
    printed = "".join(line for _, line in lines).split("\nNext:")[0]
    printed = printed[printed.find(f"{lesson} · ") :]
    return Result(
        kind=kind_of(attempt["kind"], verdict),
        has_advice=bool(advice),
        has_cause_or_line=bool(advice) or is_found,
        seconds=next(times, None),
        report=f"{listing}\n\n{printed}",
    )


def summarise(results: list[Result], peer_times: list[float]) -> None:
    by_kind = defaultdict(list)
    for result in results:
        by_kind[result.kind].append(result)
    for kind, group in sorted(by_kind.items()) + [("all", results)]:
        found = sum(it.has_cause_or_line for it in group)
        line = f"{kind}: {len(group)} attempts, {sum(it.has_advice for it in group)} with advice, "
        line += f"{found} with a cause or a line"
        times = [it.seconds for it in group if it.seconds is not None]
        if times:
            line += f"; advice after a median of {statistics.median(times):.2f} s"
        if times and peer_times:
            line += f", {statistics.median(times) / statistics.median(peer_times):.2f} x rustlings"
        print(line)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("set", nargs="?", default="held_out")
    parser.add_argument("--kinds", type=lambda text: text.split(","))
    parser.add_argument("--lessons", type=lambda text: {int(it) for it in text.split(",")})
    parser.add_argument("--rustlings")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    subprocess.run(["cargo", "xtask", "check", "1", "--solutions"], cwd=ROOT, check=True)
    os.environ["CARGO"] = subprocess.check_output(["rustup", "which", "cargo"], text=True).strip()
    results: list[Result] = []
    peer_times: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        # Without the solutions, as in a handout.
        course = Path(folder) / "course"
        unwanted = shutil.ignore_patterns(".git", "node_modules", "solutions", "target")
        shutil.copytree(ROOT, course, ignore=unwanted)
        rustlings = options.rustlings and rustlings_run(options.rustlings, Path(folder))
        for file in sorted((ROOT / "bench" / "attempts" / options.set).glob("*.toml")):
            if options.lessons and int(file.name[:2]) not in options.lessons:
                continue
            attempts = tomllib.loads(file.read_text(encoding="utf-8"))["attempt"]
            for number, attempt in enumerate(attempts, 1):
                if options.kinds and attempt["kind"] not in options.kinds:
                    continue
                results.append(result := measure(course, file.stem, attempt))
                name = f"{result.kind}-{file.stem}-{number:02}"
                if options.verbose:
                    print(f"==== {name}: {attempt['fault']}\n{result.report}", flush=True)
                if options.out:
                    options.out.mkdir(parents=True, exist_ok=True)
                    (options.out / f"{name}.txt").write_text(result.report, encoding="utf-8")
            peer_times += [rustlings("03_if/if1")] if rustlings else []
    summarise(results, peer_times)


if __name__ == "__main__":
    main()
