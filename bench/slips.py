"""How often the checker finds a slip, and how soon.

    python bench/slips.py [SET] [--rustlings PATH] [--lessons 1,5] [--verbose]

A set, in `bench/slips/`, has a right answer to each of lessons 01 to 23 and eight ways to spoil it.
Language models wrote both sets from the pages and starters alone. The edits were developed on
`development`, and `held_out` is only for measuring. It needs `cargo install rustlings`, and
takes about five minutes.
"""

import argparse
import difflib
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from learner import rustlings_run
from timing import ROOT

TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


def spoiled(source: str, replacements: list[list[str]]) -> str:
    places = sorted(((source.index(old), old, new) for old, new in replacements), reverse=True)
    for start, old, new in places:
        source = source[:start] + new + source[start + len(old) :]
    return source


def slip_lines(right: str, wrong: str) -> set[int]:
    """The lines of `wrong` that differ. The neighbours of a missing statement stand for it."""
    numbered = [(i + 1, line.strip()) for i, line in enumerate(wrong.splitlines()) if line.strip()]
    old = [line.strip() for line in right.splitlines() if line.strip()]
    matcher = difflib.SequenceMatcher(None, old, [line for _, line in numbered], autojunk=False)
    lines: set[int] = set()
    for kind, _, _, start, end in matcher.get_opcodes():
        if kind != "equal":
            touched = numbered[start:end] or numbered[max(start - 1, 0) : start + 1]
            lines.update(number for number, _ in touched)
    return lines


def check(course: Path, lesson: str, source: str) -> tuple[dict[str, Any], float]:
    (course / "exercises" / f"{lesson}.rs").write_text(source, encoding="utf-8")
    command = [str(TARGET / "debug" / "xtask"), "check", lesson, "--json"]
    environment = os.environ | {"CARGO_TARGET_DIR": str(TARGET)}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True, check=False)
    assert done.returncode < 2, done.stderr.decode()
    return json.loads(done.stdout)["lessons"][0], time.perf_counter() - start


def mended(course: Path, lesson: str, source: str) -> str:
    """`source` after the edits that the last hint would show, read from the checker's cache."""
    cache = course / "target" / "polylings" / "exercises" / f"{lesson}.findings.json"
    lines = source.splitlines()
    steps = json.loads(cache.read_text(encoding="utf-8"))[1]["steps"]
    suspects = [
        suspect
        for step in steps
        for i, suspect in enumerate(step["suspects"])
        if i == 0 or suspect["is_one_of_two"]
    ]
    for suspect in suspects:
        old = [line[2:] for line in suspect["edit"] if line[0] != "+"]
        new = " ".join(line[2:] for line in suspect["edit"] if line[0] != "-")
        at = suspect["place"]["line"] - 1
        code = [i for i, line in enumerate(lines) if line.strip()]
        runs = [code[i : i + len(old)] for i in range(len(code))]
        runs = [run for run in runs if old and [lines[i].strip() for i in run] == old]
        if not runs:
            lines[at] += "" if old else new
            continue
        run = min(runs, key=lambda run: min(abs(i - at) for i in run))
        for i in run:
            lines[i] = new if i == run[0] else ""
    return "\n".join(lines)


def measure(course: Path, answer: Path, tally: Counter[str], verbose: bool) -> list[float]:
    """Adds to `tally`, and returns the waits for the suspects of single slips."""
    right, waits = answer.read_text(encoding="utf-8"), []
    verdict, _ = check(course, answer.stem, right)
    tally["right"] += 1
    tally["right fails"] += verdict["status"] != "passed"
    tally["right suspected"] += any(step["suspects"] for step in verdict["steps"])
    for wrong in tomllib.loads(answer.with_suffix(".toml").read_text(encoding="utf-8"))["wrong"]:
        source = spoiled(right, [pair for slip in wrong["slips"] for pair in slip])
        verdict, seconds = check(course, answer.stem, source)
        if verdict["status"] in ("passed", "compile_error"):
            print(f"Left out, {verdict['status']}: {answer.stem}, {wrong['what']}")
            continue
        suspects = {it["line"] for step in verdict["steps"] for it in step["suspects"]}
        is_located = bool(suspects & slip_lines(right, source))
        is_named = any(step["mistake"] for step in verdict["steps"])
        kind = "one" if len(wrong["slips"]) == 1 else "two"
        tally[kind] += 1
        tally[f"{kind} located"] += is_located
        tally[f"{kind} found"] += is_located or is_named
        tally["elsewhere"] += bool(suspects) and not is_located
        if suspects and not is_located:
            again, _ = check(course, answer.stem, mended(course, answer.stem, source))
            statuses = zip(verdict["steps"], again["steps"], strict=True)
            tally["useless"] += any(a["suspects"] and b["status"] != "passed" for a, b in statuses)
        waits += [seconds] if kind == "one" and suspects else []
        tally["longest"] = max(tally["longest"], round(1000 * seconds))
        if verbose:
            outcome = "located" if is_located else f"at {suspects}" if suspects else "MISSED"
            named = "named" if is_named else ""
            print(f"{answer.stem[:2]} {kind} {seconds:.2f} s {outcome} {named}: {wrong['what']}")
    return waits


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("set", nargs="?", default="held_out")
    parser.add_argument("--lessons", type=lambda text: {int(it) for it in text.split(",")})
    parser.add_argument("--rustlings", default="rustlings")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    subprocess.run(["cargo", "xtask", "check", "1", "--solutions"], cwd=ROOT, capture_output=True)
    os.environ["CARGO"] = subprocess.check_output(["rustup", "which", "cargo"], text=True).strip()
    tally: Counter[str] = Counter()
    waits: list[float] = []
    peers: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        # Without the solutions, as in a handout.
        course = Path(folder) / "course"
        unwanted = shutil.ignore_patterns(".git", "node_modules", "solutions", "target")
        shutil.copytree(ROOT, course, ignore=unwanted)
        rustlings = rustlings_run(options.rustlings, Path(folder))
        for answer in sorted((ROOT / "bench" / "slips" / options.set).glob("*.rs")):
            if options.lessons is None or int(answer.name[:2]) in options.lessons:
                waits += measure(course, answer, tally, options.verbose)
                peers.append(rustlings("03_if/if1"))
    tally["wrong"] = tally["one"] + tally["two"]
    for title, part, whole in [
        ("One slip: its line among the suspects", "one located", "one"),
        ("One slip: its line, or named", "one found", "one"),
        ("Two slips: one of them located or named", "two found", "two"),
        ("Suspects, and only on other lines", "elsewhere", "wrong"),
        ("Of those, where the edit, typed in, does not pass", "useless", "wrong"),
        ("Right answers that fail", "right fails", "right"),
        ("Right answers that get a suspect", "right suspected", "right"),
    ]:
        print(f"{title}: {tally[part]} of {tally[whole]}, {tally[part] / tally[whole]:.1%}")
    ours, peer = statistics.median(waits), statistics.median(peers)
    print(f"Verdict and suspect: median {ours:.2f} s, {ours / peer:.2f} x rustlings' {peer:.3f} s")
    print(f"Longest check: {tally['longest'] / 1000:.1f} s")


if __name__ == "__main__":
    main()
