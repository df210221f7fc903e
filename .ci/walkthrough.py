"""Uses the course as a learner and an instructor do, with the README's commands and a few more.

    python .ci/walkthrough.py [COMMAND...]

COMMAND takes the place of `cargo xtask`, to run it as another system's program. This edits
lesson 02 and resets it afterwards, so that lesson has to be untouched.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Timer
from typing import IO

ROOT = Path(__file__).resolve().parents[1]
XTASK = sys.argv[1:] or ["cargo", "xtask"]
LESSON = "02_fit_cubic"
STARTER = (ROOT / "crates/lessons" / LESSON / "starter.rs").read_bytes()
SOLUTION = (ROOT / "solutions" / f"{LESSON}.rs").read_bytes()
SLIP = SOLUTION.replace(b"(prediction - y)", b"(prediction + y)")
GRADES = "target/walkthrough-grades"
# Long enough for a first build on a slow machine.
LONGEST_SECONDS = 1800


def expect(text: str, phrase: str) -> None:
    if phrase not in text:
        sys.exit(f"{phrase!r} is not in:\n{text}")


def run(arguments: str, status: int = 0, course: Path = ROOT) -> str:
    print(f"cargo xtask {arguments}", flush=True)
    done = subprocess.run(
        [*XTASK, *arguments.split()],
        cwd=course,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        timeout=LONGEST_SECONDS,
    )
    if done.returncode != status:
        sys.exit(f"It ended with {done.returncode}, and not {status}:\n{done.stdout}")
    return done.stdout


@contextmanager
def running(arguments: str) -> Iterator[IO[str]]:
    """The output of a command that goes on until it is stopped."""
    print(f"cargo xtask {arguments}", flush=True)
    process = subprocess.Popen(
        [*XTASK, *arguments.split()],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )

    def stop() -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)

    timeout = Timer(LONGEST_SECONDS, stop)
    timeout.start()
    try:
        assert process.stdout
        yield process.stdout
    finally:
        timeout.cancel()
        stop()
        process.wait()


def answer_file(course: Path = ROOT) -> Path:
    return course / "exercises" / f"{LESSON}.rs"


def check_a_slip(course: Path = ROOT) -> None:
    answer_file(course).write_bytes(SLIP)
    steps = json.loads(run("check 2 --json", 1, course))["lessons"][0]["steps"]
    lines = [suspect["line"] for step in steps for suspect in step["suspects"]]
    if not any(b"prediction + y" in SLIP.splitlines()[line - 1] for line in lines):
        sys.exit(f"The slip's line was not found:\n{steps}")


def learn() -> None:
    run("check --solutions")
    with running("watch 2") as output:
        expect(output.readline(), f"{LESSON} todo")
        answer_file().write_bytes(SOLUTION)
        expect(output.readline(), f"{LESSON} passed")
    (ROOT / "plots/02_loss.svg").unlink(missing_ok=True)
    run("run 2")
    expect((ROOT / "plots/02_loss.svg").read_text(encoding="utf-8"), "<svg")
    expect(run("check 0", 1), "This compiles:")
    check_a_slip()
    expect(run("trace 2"), "It returns 49.7")
    expect(run("hint 2"), "Hint 1")
    expect(run("reset 2"), ".backups")
    if answer_file().read_bytes() != STARTER:
        sys.exit("The starter did not come back.")


def play() -> None:
    with running("play 0 --no-open") as output:
        [address] = re.findall(r"http://127\.0\.0\.1:\S+", output.readline())
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with without_proxy.open(address, timeout=LONGEST_SECONDS) as page:
            expect(page.read().decode(), "00_tensors")
    expect(run("fit crates/polyreg/src/co2.csv --x year --y co2 --degree 2"), "co2 =")


def teach() -> None:
    shutil.rmtree(ROOT / GRADES, ignore_errors=True)
    has_sandbox = sys.platform == "linux" and XTASK[0] == "cargo"
    sandbox = "" if has_sandbox else " --no-sandbox"
    run(f"grade docs/example-class --out {GRADES} --lessons 1-4{sandbox}")
    students = json.loads((ROOT / GRADES / "grades.json").read_bytes())["students"]
    expect(str(sorted(float(it["total"]) for it in students)), "[7.5, 25.0, 32.5, 40.0]")
    run("handout --out target/walkthrough.zip --lessons 1-4")
    # The handout then uses the build of candle that is there.
    os.environ["CARGO_TARGET_DIR"] = str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target"))
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(ROOT / "target/walkthrough.zip") as handout:
            handout.extractall(folder)
        course = Path(folder) / "polylings"
        expect(run("list", course=course), "04_overfitting_sweep")
        check_a_slip(course)


def main() -> None:
    if answer_file().read_bytes() != STARTER:
        sys.exit(f"{answer_file()} has an answer in it, which this would replace.")
    # An emulator or a shared machine may be too slow for the usual limit.
    os.environ["POLYLINGS_SEARCH_SECONDS"] = "120"
    try:
        learn()
    finally:
        answer_file().write_bytes(STARTER)
    play()
    teach()


if __name__ == "__main__":
    main()
