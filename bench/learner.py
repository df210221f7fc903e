"""A learner's waits, beside a bare build, PyTorch and rustlings. Linux only.

    python bench/learner.py [PART...] [--rustlings PATH] [--course BUILT_COPY]

The parts, of which the default is all:

    first-build   two cold builds, one of them from a fresh clone to the first verdict
    training      lesson 02's loop; needs PyTorch
    waits         from a save to the verdict, and so on; needs `cargo install rustlings`

It works in a fresh clone. With `--course`, the last two work in that copy instead, and put its
answers back afterwards. With `POLYLINGS_LINK_STATICALLY=1`, answers link as on Windows and macOS.
"""

import argparse
import itertools
import os
import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from timing import clone, report, seconds

PARTS = ["first-build", "training", "waits"]
ROUNDS = 3
LESSON = "02_fit_cubic"
XTASK = ["cargo", "xtask"]
EDITS = itertools.count(1)

BARE_MANIFEST = """
[package]
name = "bare"
edition = "2024"

[dependencies]
candle-core = "0.11.1"
plotters = { version = "0.3.7", default-features = false, features = ["svg_backend"] }

[profile.dev]
debug = false

[profile.dev.package]
candle-core.opt-level = 1
gemm.opt-level = 1
gemm-common.opt-level = 1
gemm-f64.opt-level = 1
"""

TIMED_MAIN = """fn main() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let features = features(&data.x, 3)?;
    let start = std::time::Instant::now();
    train(&features, &data.y, 0.001, 2500)?;
    Ok(println!("{}", start.elapsed().as_secs_f64()))
}"""


def solution(course: Path, lesson: str = LESSON) -> str:
    return (course / "solutions" / f"{lesson}.rs").read_text()


def edit(course: Path, lesson: str = LESSON) -> None:
    """Saves a right answer whose longest step has never been compiled before."""
    source = solution(course, lesson)
    step = max(re.findall(r"// Step:.*?\n}\n", source, re.DOTALL), key=len)
    changed = f"std::hint::black_box({next(EDITS)}); {step}"
    (course / "exercises" / f"{lesson}.rs").write_text(source.replace(step, changed))


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def first_check(course: Path) -> tuple[float, float]:
    """The times until lesson 01 is on screen, and until the verdict on lesson 02."""
    title = (course / "exercises/01_generate_data.md").read_text().splitlines()[0].strip("# ")
    command, start = [*XTASK, "check", "2"], time.perf_counter()
    pipe, same = subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(command, cwd=course, stdout=pipe, stderr=same, text=True) as check:
        assert check.stdout
        lines = [(time.perf_counter() - start, line) for line in check.stdout]
    assert check.returncode == 0, lines
    return next(at for at, line in lines if title in line), time.perf_counter() - start


def cold_build(folder: Path) -> Path:
    bare = folder / "bare"
    (bare / "src").mkdir(parents=True)
    (bare / "Cargo.toml").write_text(BARE_MANIFEST)
    (bare / "src/main.rs").write_text("fn main() {}")
    seconds(["cargo", "fetch"], bare)
    course = clone(folder)
    edit(course)
    cpu = [cpu_seconds()]
    peer = seconds(["cargo", "build"], bare)
    cpu.append(cpu_seconds())
    on_screen, verdict = first_check(course)
    print(f"bare cold build: {peer:.1f} s")
    report("fresh clone to lesson 01 on screen", on_screen, peer, 0.2)
    report("fresh clone to first verdict", verdict, peer, 1.15)
    print(
        f"CPU time: {cpu_seconds() - cpu[1]:.0f} s, and {cpu[1] - cpu[0]:.0f} s for the bare build"
    )
    return course


def pytorch_loop() -> float:
    import torch  # Only this part needs it.

    x = torch.linspace(-2.5, 2.5, 150, dtype=torch.float64)[:, None]
    features, y = torch.cat([x**k for k in range(4)], 1), 4 - 0.7 * x + 1.2 * x**2 - 0.5 * x**3
    start = time.perf_counter()
    weights = torch.zeros(4, 1, dtype=torch.float64, requires_grad=True)
    losses = []
    for _ in range(2500):
        loss = ((features @ weights - y) ** 2).mean()
        losses.append(loss.item())
        (gradient,) = torch.autograd.grad(loss, weights)
        with torch.no_grad():
            weights -= 0.001 * gradient
    return time.perf_counter() - start


def training_loop(course: Path) -> None:
    source = solution(course)
    (course / "exercises" / f"{LESSON}.rs").write_text(source.split("fn main")[0] + TIMED_MAIN)
    run = ["cargo", "run", "--quiet", "--bin", LESSON]
    pairs = [(float(subprocess.check_output(run, cwd=course)), pytorch_loop()) for _ in range(9)]
    ours, peer = (median(side) for side in zip(*pairs, strict=True))
    print(f"PyTorch loop: {peer:.3f} s")
    report("2,500 epochs under cargo run", ours, peer, 0.25)


def rustlings_run(program: str, folder: Path) -> Callable[[str], float]:
    """Times `rustlings run` on a solved exercise that was just edited."""
    seconds([program, "init"], folder)
    solved = {
        "00_intro/intro2": 'fn main() { println!("Hello EDIT"); }',
        "03_if/if1": "fn main() {}\n#[test]\nfn bigger() { assert!(i32::signum(EDIT) > 0); }",
    }

    def run(exercise: str) -> float:
        path = folder / "rustlings/exercises" / f"{exercise}.rs"
        path.write_text(solved[exercise].replace("EDIT", str(next(EDITS))))
        return seconds([program, "run", path.stem], folder / "rustlings")

    return run


def save_to_verdict(course: Path, lesson: str) -> float:
    """The second of two saves, since the first also tries out the sandbox."""
    command = [*XTASK, "watch", lesson]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, cwd=course, stdin=nowhere, stdout=pipe, stderr=nowhere) as watch:
        assert watch.stdout
        watch.stdout.readline()
        for _ in range(2):
            time.sleep(0.2)
            start = time.perf_counter()
            edit(course, lesson)
            line = watch.stdout.readline()
            taken = time.perf_counter() - start
            assert b"passed" in line, line
        watch.terminate()
    return taken


def slowest_lesson(course: Path) -> None:
    audit = [*XTASK, "audit", "--seeds", "0", "--mutants", "0"]
    lines = subprocess.check_output(audit, cwd=course, stderr=subprocess.DEVNULL, text=True)
    times = [(float(time), name) for name, time in re.findall(r"(\w+): steps take (\S+)", lines)]
    print("slowest lesson's steps: {:.2f} s, in {} (at most 0.5 s)".format(*max(times)))


def loop(course: Path, rustlings: Callable[[str], float]) -> None:
    def after_edit() -> float:
        edit(course)
        return seconds([*XTASK, "check", "2"], course)

    def all_solutions() -> float:
        shutil.rmtree(course / "target/polylings/solutions", ignore_errors=True)
        return seconds([*XTASK, "check", "--solutions"], course)

    after_edit()  # This may have to build.
    lessons = sorted(path.stem for path in (course / "exercises").glob("*.rs"))
    # In turns, so that a slow spell of the machine falls on both sides.
    rounds = [
        (
            rustlings("00_intro/intro2"),
            rustlings("03_if/if1"),
            save_to_verdict(course, lesson),
            after_edit(),
            seconds([*XTASK, "list"], course),
            seconds([*XTASK, "hint", "2"], course),
            seconds([*XTASK, "check", "2"], course),
        )
        for _ in range(ROUNDS)
        for lesson in lessons
    ]
    bare, peer, watched, checked, *idle = (median(column) for column in zip(*rounds, strict=True))
    print(f"rustlings run: {peer:.3f} s on an exercise with a test, as 52 of its 94 have,")
    print(f"and {bare:.3f} s on one without")
    is_static = "POLYLINGS_LINK_STATICALLY" in os.environ
    for what, ours, most in [
        ("save to verdict in watch, over all lessons", watched, 0.7 if is_static else 0.4),
        ("check 02 after an edit", checked, 1.25),
        *zip(["list", "hint", "check, nothing changed"], idle, [0.5] * 3, strict=True),
        ("all solutions, nothing cached", median(all_solutions() for _ in range(3)), 20),
    ]:
        report(what, ours, peer, most)
        report("  beside the exercise without a test", ours, bare, most)
    slowest_lesson(course)


def main() -> None:
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=raw)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--rustlings", default="rustlings")
    parser.add_argument("--course", type=Path)
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS[bool(arguments.course) :]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        built = cold_build(folder) if "first-build" in parts else None
        course = arguments.course or built or clone(folder)
        before = {path: path.read_bytes() for path in (course / "exercises").glob("*.rs")}
        try:
            if "training" in parts:
                training_loop(course)
            if "waits" in parts:
                loop(course, rustlings_run(arguments.rustlings, folder))
        finally:
            for path, content in before.items():
                path.write_bytes(content)


if __name__ == "__main__":
    main()
