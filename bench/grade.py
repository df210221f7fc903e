"""Grading a class, beside `otter run`, and how time and memory grow with the class. Linux only.

    python bench/grade.py [--students 300] [--scaling 300 3000] [--otter-students 12] [--jobs N]

It needs `pip install "otter-grader==7.*" ipykernel numpy matplotlib`. The sandbox is on, and
compiling is counted. No two files are alike, and every fourth student has a mistake in one lesson.
otter gets as many jobs as we do, and a smaller class, since it starts afresh for each submission.
"""

import argparse
import csv
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from timing import ROOT, seconds

OTTER = Path(sys.executable).with_name("otter")
MISTAKES = {
    "01_generate_data": ("(n - 1) as f64", "n as f64"),
    "02_fit_cubic": ("mean_all", "sum_all"),
    "03_linear_vs_cubic": ("fit(train, 3,", "fit(train, 2,"),
    "04_overfitting_sweep": ("2.0 * sigma * sigma", "2.0 * sigma"),
}
PYTHON_MISTAKE = ("in (1, 3)]\n", "in (1, 2)]\n")
# One check for each of our sixteen steps.
OTTER_CHECKS = [
    [
        "np.allclose(grid(-1, 5, 5), np.linspace(-1, 5, 5))",
        "np.allclose(truth, np.polyval(COEFFICIENTS[::-1], a[0]))",
        "np.allclose(a[1] - truth, np.random.default_rng(42).normal(0, 1.2, 150))",
        "np.allclose(figures[0].axes[0].lines[0].get_ydata(), truth)",
    ],
    [
        "np.allclose(features(a[0], 3), np.vander(a[0], 4, increasing=True))",
        "mse(np.array([1.0, 2.0]), np.array([0.0, 4.0])) == 2.5",
        "train(features(a[0], 3), a[1], 0.001, 2500)[1][-1] < 2",
        "figures[1].axes[0].get_yscale() == 'log'",
    ],
    [
        "np.allclose(fit(a, 1, 0.01, 800), np.polyfit(*a, 1)[::-1], atol=1e-4)",
        "np.allclose(predict(np.array(COEFFICIENTS), a[0]), truth)",
        "compare(a, sample(150, 43), 0.01, 800)[1] < 2",
        "len(figures[2].axes[0].lines) == 3",
    ],
    [
        "not np.isfinite(descent_sweep(a, [1, 3, 7, 15], 0.0005, 1000)[3][-1])",
        "exact_sweep(few, a, [1, 3, 7, 15])[3][1] > 3",
        "diagnose(0.1, 40, 1.2) == 'overfit'",
        "len(figures[3].axes[0].lines) == 5",
    ],
]


@dataclass
class Measured:
    students: int
    wall: float
    cpu: float
    peak_megabytes: float = 0

    def per_minute(self) -> float:
        return 60 * self.students / self.wall

    def __str__(self) -> str:
        peak = f", peak {self.peak_megabytes:.0f} MB" if self.peak_megabytes else ""
        return (
            f"{self.students:5} submissions in {self.wall:6.1f} s: {self.per_minute():6.1f} a "
            f"minute, {self.cpu / self.students:.2f} s of CPU each{peak}"
        )


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def errs(student: int) -> bool:
    return student % 4 == 3


def write_class(folder: Path, students: int, lessons: list[str]) -> None:
    for student in range(students):
        own = folder / f"{student:05}"
        own.mkdir(parents=True)
        for lesson in lessons:
            source = (ROOT / "solutions" / f"{lesson}.rs").read_text()
            if errs(student) and lesson == lessons[student // 4 % len(lessons)]:
                source = source.replace(*MISTAKES[lesson], 1)
            source = source.replace("// Step:", f"std::hint::black_box({student}); //")
            (own / f"{lesson}.rs").write_text(source)


def own_peak(process: int) -> float:
    """In MB. `cargo xtask` becomes the grader, under the same process id."""
    status = Path(f"/proc/{process}/status").read_text()
    peak = re.search(r"Name:\s+polylings.*VmHWM:\s+(\d+)", status, re.DOTALL)
    return int(peak[1]) / 1024 if peak else 0


def grade(students: int, lessons: list[str], jobs: int) -> Measured:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder / "class", students, lessons)
        command = ["cargo", "xtask", "grade", f"{folder}/class", f"--out={folder}/out"]
        command += [f"--lessons={','.join(lessons)}", f"--jobs={jobs}"]
        start, cpu, peak = time.perf_counter(), cpu_of_children(), 0.0
        with (folder / "log").open("w") as log:
            grader = subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log)
            while grader.poll() is None:
                peak = max(peak, own_peak(grader.pid))
                time.sleep(0.02)
        measured = Measured(students, time.perf_counter() - start, cpu_of_children() - cpu, peak)
        if grader.returncode != 0:
            raise SystemExit((folder / "log").read_text())
        rows = csv.DictReader((folder / "out/grades.csv").read_text().splitlines())
        if [row["total"] != row["max"] for row in rows] != list(map(errs, range(students))):
            raise SystemExit("the grades are not the expected ones")
        return measured


def write_autograder(folder: Path) -> None:
    (folder / "tests").mkdir()
    for number, checks in enumerate(OTTER_CHECKS, 1):
        cases = [{"code": f">>> assert {check}", "hidden": False} for check in checks]
        test = {"name": f"q{number}", "suites": [{"cases": cases, "type": "doctest"}]}
        (folder / f"tests/q{number}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}\n")
    seconds([OTTER, "generate"], folder)


def otter(students: int, jobs: int) -> Measured:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_autograder(folder)
        right = Path(__file__).with_name("otter_submission.py").read_text()

        def run(student: int) -> None:
            own = folder / str(student)
            own.mkdir()
            source = right.replace(*PYTHON_MISTAKE, 1) if errs(student) else right
            (own / "answers.py").write_text(f"{source}\nstudent = {student}\n")
            seconds([OTTER, "run", "--autograder", folder / "autograder.zip", "answers.py"], own)
            tests = json.loads((own / "results.json").read_text())["tests"]
            score = sum(test.get("score", 0) for test in tests)
            if score != len(OTTER_CHECKS) - errs(student) / 4:
                raise SystemExit(f"otter's grades are not the expected ones: {tests}")

        run(students)  # Warms Python's and matplotlib's caches.
        start, cpu = time.perf_counter(), cpu_of_children()
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(run, range(students)))
        return Measured(students, time.perf_counter() - start, cpu_of_children() - cpu)


def judge(what: str, met: bool) -> None:
    print(f"  {what}: {'met' if met else 'MISSED'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300, help="0 skips the comparison")
    parser.add_argument("--otter-students", type=int, default=12)
    parser.add_argument("--scaling", type=int, nargs=2, default=[300, 3000], help="0 0 skips it")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    # otter starts its Jupyter kernel from the path.
    os.environ["PATH"] = f"{OTTER.parent}{os.pathsep}{os.environ['PATH']}"
    lessons = list(MISTAKES)
    grade(1, lessons, 1)  # Builds the grader and the libraries.

    if options.students:
        print(f"Lessons 01 to 04, {options.jobs} jobs")
        print("  polylings", ours := grade(options.students, lessons, options.jobs), flush=True)
        print("  otter run", peer := otter(options.otter_students, options.jobs))
        ratio = ours.per_minute() / peer.per_minute()
        by_cpu = (peer.cpu / peer.students) / (ours.cpu / ours.students)
        judge(f"{ratio:.2f} x otter's rate (at least 5), {by_cpu:.2f} x by CPU time", ratio >= 5)
    if all(options.scaling):
        print(f"Lesson 02, {options.jobs} jobs")
        few, many = (grade(students, lessons[1:2], options.jobs) for students in options.scaling)
        print(f"  polylings {few}\n  polylings {many}")
        size, growth = many.students / few.students, many.wall / few.wall
        judge(f"{growth:.2f} x the time for {size:.2f} x the class", growth <= size)
        judge(f"peak of {many.peak_megabytes:.0f} MB (under 300)", many.peak_megabytes < 300)


if __name__ == "__main__":
    main()
