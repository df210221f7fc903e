"""Checks that no command builds a crate again that another command has built, on any system.

    python .ci/shared_build.py

Cargo picks each crate's features for the packages that a command names, and for the system. So this
reads cargo's unit graph for each command and each system. Nothing is built, and no other
toolchain is needed: a wrapper makes rustc describe itself as that system's compiler.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SYSTEMS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-pc-windows-gnu",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
]
COMMANDS = [
    # The first builds, of the launcher and of the development container.
    "build --package=xtask --package=lessons",
    "build --package=xtask --package=lessons --package=site",
    *(
        f"build --package={name}"
        for name in ["launcher", "xtask", "lessons", "exercises", "fit", "site", "grader", "author"]
    ),
    "build --bin=02_fit_cubic",
    "test",
]
# Building one of these again takes long, or replaces a running program, which Windows refuses.
BUILT_ONCE = ["candle_core", "lessons", "checker", "xtask", "polylings-launcher"]
WRAPPER = """#!/bin/sh
if [ "$1" = -vV ]; then rustc -vV | sed 's/^host: .*/host: {system}/'
else exec rustc "$@" --target {system}; fi
"""

# Everything that makes cargo keep two builds of a crate apart, for it and all its dependencies.
Build = frozenset[str]


def builds(command: str, rustc: Path) -> dict[str, Build]:
    """The build that `command` uses of each crate in `BUILT_ONCE`."""
    cargo = ["cargo", *command.split(), "--quiet", "--locked", "-Zunstable-options", "--unit-graph"]
    environment = os.environ | {"RUSTC": str(rustc), "RUSTC_BOOTSTRAP": "1"}
    units = json.loads(subprocess.check_output(cargo, cwd=ROOT, env=environment))["units"]

    @cache
    def build(index: int) -> Build:
        unit = units[index]
        name, profile = unit["pkg_id"].rsplit("/", 1)[-1].split("index#")[-1], unit["profile"]
        settings = f"opt {profile['opt_level']}, debug {profile['debuginfo']}"
        own = f"{name} ({settings}): {' '.join(unit['features'])}"
        return frozenset([own]).union(*(build(it["index"]) for it in unit["dependencies"]))

    return {
        unit["target"]["name"]: build(index)
        for index, unit in enumerate(units)
        if unit["target"]["name"] in BUILT_ONCE and unit["mode"] == "build"
    }


def faults(system: str, folder: Path) -> list[str]:
    rustc = folder / system
    rustc.write_text(WRAPPER.format(system=system))
    rustc.chmod(0o755)
    users: dict[str, dict[Build, list[str]]] = {name: defaultdict(list) for name in BUILT_ONCE}
    for command in COMMANDS:
        for name, build in builds(command, rustc).items():
            users[name][build].append(command)
    found = []
    for name, commands_by_build in users.items():
        if len(commands_by_build) != 1:
            found.append(f"{system}: {name} is built {len(commands_by_build)} times")
            for build, commands in commands_by_build.items():
                found.append(f"  by `cargo {'`, `cargo '.join(commands)}`, with")
                special = build - frozenset.intersection(*commands_by_build)
                found.extend(f"    {line}" for line in sorted(special))
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        found = [line for system in SYSTEMS for line in faults(system, Path(folder))]
    if found:
        sys.exit("\n".join([*found, "Turn those features on in crates/support/pinned-features."]))
    print(f"{len(COMMANDS)} commands share one build, on each of {len(SYSTEMS)} systems.")


if __name__ == "__main__":
    main()
