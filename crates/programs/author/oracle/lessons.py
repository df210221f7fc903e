"""Finds a lesson's oracle."""

import runpy
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).parents[4]


def oracle_of(lesson: str) -> SimpleNamespace:
    return SimpleNamespace(**runpy.run_path(str(ROOT / "solutions" / lesson / "oracle.py")))
