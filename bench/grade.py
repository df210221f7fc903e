"""Grading a class, beside `otter run`, and how time and memory grow with the class. Linux only.

    python bench/grade.py [--quick] [--students 300] [--scaling 300 3000] [--jobs 1]

It needs `pip install "otter-grader==7.*" ipykernel numpy matplotlib`. The sandbox is on, and
compiling is counted. No two files are alike. One class is all right, and in another a third of the
lessons have a mistake. Each is timed to its gradebook, and to its last feedback page. otter gets as
many jobs as we do, and a smaller class, since it starts afresh for each submission.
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
QUICK = {"students": 30, "otter_students": 3, "scaling": [10, 100]}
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
    to_gradebook: float = 0

    def per_minute(self) -> float:
        return 60 * self.students / self.wall

    def __str__(self) -> str:
        peak = f", peak {self.peak_megabytes:.0f} MB" if self.peak_megabytes else ""
        book = f", gradebook at {self.to_gradebook:.1f} s" if self.to_gradebook else ""
        return (
            f"{self.students:5} submissions in {self.wall:6.1f} s: {self.per_minute():6.1f} a "
            f"minute, {self.cpu / self.students:.2f} s of CPU each{book}{peak}"
        )


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def errs(student: int, lesson: int) -> bool:
    return (student + lesson) % 3 == 2


def write_class(folder: Path, students: range, lessons: list[str], wrong: bool) -> None:
    for student in students:
        own = folder / f"{student:05}"
        own.mkdir(parents=True)
        for number, lesson in enumerate(lessons):
            source = (ROOT / "solutions" / f"{lesson}.rs").read_text()
            if wrong and errs(student, number):
                source = source.replace(*MISTAKES[lesson], 1)
            source = source.replace("// Step:", f"std::hint::black_box({student}); //")
            (own / f"{lesson}.rs").write_text(source)


def own_peak(process: int) -> float:
    """In MB. `cargo xtask` becomes the grader, under the same process id."""
    status = Path(f"/proc/{process}/status").read_text()
    peak = re.search(r"Name:\s+polylings.*VmHWM:\s+(\d+)", status, re.DOTALL)
    return int(peak[1]) / 1024 if peak else 0


def add_export(
    folder: Path, students: range, lessons: list[str], wrong: bool, jobs: int
) -> Measured:
    """Grades an export of these students into `folder`, which may have earlier ones."""
    export, book = folder / f"class-{len(students)}", folder / "out/grades.csv"
    write_class(export, students, lessons, wrong)
    command = ["cargo", "xtask", "grade", str(export), f"--out={folder}/out"]
    command += [f"--lessons={','.join(lessons)}", f"--jobs={jobs}"]
    start, cpu, peak = time.time(), cpu_of_children(), 0.0
    with (folder / "log").open("w") as log:
        grader = subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log)
        while grader.poll() is None:
            peak = max(peak, own_peak(grader.pid))
            time.sleep(0.02)
    wall, cpu = time.time() - start, cpu_of_children() - cpu
    if grader.returncode != 0:
        raise SystemExit((folder / "log").read_text())
    rows = csv.DictReader(book.read_text().splitlines())
    lost = [[row[lesson] != "10" for lesson in lessons] for row in rows]
    if lost != [[wrong and errs(i, n) for n in range(len(lessons))] for i in students]:
        raise SystemExit("the grades are not the expected ones")
    pages = sorted((folder / "out/feedback").iterdir())
    if ["<mark" in page.read_text() for page in pages] != list(map(any, lost)):
        print("  (not every page with a mistake has a suspect line)")
    return Measured(len(students), wall, cpu, peak, book.stat().st_mtime - start)


def grade(students: int, lessons: list[str], wrong: bool, jobs: int) -> Measured:
    with tempfile.TemporaryDirectory() as name:
        return add_export(Path(name), range(students), lessons, wrong, jobs)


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
            source = right.replace(*PYTHON_MISTAKE, 1) if errs(student, 0) else right
            (own / "answers.py").write_text(f"{source}\nstudent = {student}\n")
            seconds(
                [OTTER, "run", "--autograder", folder / "autograder.zip", "answers.py"],
                own,
            )
            tests = json.loads((own / "results.json").read_text())["tests"]
            score = sum(test.get("score", 0) for test in tests)
            if score != len(OTTER_CHECKS) - errs(student, 0) / 4:
                raise SystemExit(f"otter's grades are not the expected ones: {tests}")

        run(students)  # Warms Python's and matplotlib's caches.
        start, cpu = time.perf_counter(), cpu_of_children()
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(run, range(students)))
        return Measured(students, time.perf_counter() - start, cpu_of_children() - cpu)


def judge(what: str, met: bool) -> None:
    print(f"  {what}: {'met' if met else 'MISSED'}")


def compare(students: int, otter_students: int, jobs: int) -> None:
    print(f"Lessons 01 to 04, {jobs} jobs")
    print("  otter run", peer := otter(otter_students, jobs), flush=True)
    for wrong, kind in [
        (False, "right answers"),
        (True, "a third of the lessons wrong"),
    ]:
        print(
            f"  {kind}\n  polylings",
            ours := grade(students, list(MISTAKES), wrong, jobs),
        )
        with_pages = ours.per_minute() / peer.per_minute()
        to_book = with_pages * ours.wall / ours.to_gradebook
        judge(
            f"to the gradebook, {to_book:.2f} x otter's rate (at least 12)",
            to_book >= 12,
        )
        judge(
            f"with every page, {with_pages:.2f} x otter's rate (at least 8)",
            with_pages >= 8,
        )


def scale(small: int, large: int, jobs: int) -> None:
    print(f"Lesson 02, right answers, {jobs} jobs")
    lessons = list(MISTAKES)[1:2]
    print("  polylings", few := grade(small, lessons, False, jobs), flush=True)
    with tempfile.TemporaryDirectory() as name:
        print(
            "  polylings",
            many := add_export(Path(name), range(large), lessons, False, jobs),
        )
        again = add_export(Path(name), range(large + 1), lessons, False, jobs)
    growth = many.wall / few.wall
    judge(
        f"{growth:.2f} x the time for {large / small:.2f} x the class",
        growth <= large / small,
    )
    judge(f"peak of {many.peak_megabytes:.0f} MB (under 300)", many.peak_megabytes < 300)
    share = 100 * again.wall / many.wall
    print(f"  a second export with one new file: {again.wall:.1f} s, {share:.1f}% of the first")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small classes: about three minutes")
    parser.add_argument("--students", type=int, default=300, help="0 skips the comparison")
    parser.add_argument("--otter-students", type=int, default=12)
    parser.add_argument("--scaling", type=int, nargs=2, default=[300, 3000], help="0 0 skips it")
    parser.add_argument("--jobs", type=int, default=1)
    if parser.parse_args().quick:
        parser.set_defaults(**QUICK)
    options = parser.parse_args()
    # otter starts its Jupyter kernel from the path.
    os.environ["PATH"] = f"{OTTER.parent}{os.pathsep}{os.environ['PATH']}"
    grade(1, list(MISTAKES), False, 1)  # Builds the grader and the libraries.
    if options.students:
        compare(options.students, options.otter_students, options.jobs)
    small, large = options.scaling
    if small and large:
        scale(small, large, options.jobs)


if __name__ == "__main__":
    main()
