#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Everything is compiled here, since a
# submission gets only half a CPU.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
# Outside the bundle, which students' code may not enter.
tools=${POLYLINGS_TOOLS:-/opt/polylings}
export RUSTUP_HOME=$tools/rustup CARGO_HOME=${CARGO_HOME:-$tools/cargo}

if ! command -v cc >/dev/null || ! command -v curl >/dev/null; then
  apt-get update
  apt-get install -y --no-install-recommends ca-certificates curl gcc libc6-dev
fi
if [ ! -x "$tools/rust/bin/rustc" ]; then
  curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
    sh -s -- -y --no-modify-path --profile minimal --default-toolchain RUST_VERSION
  ln -s "$("$CARGO_HOME/bin/rustc" --print sysroot)" "$tools/rust"
fi

# Naming the compiler keeps the prebuilt libraries valid when the image's file times change.
export RUSTC=$tools/rust/bin/rustc CARGO=$tools/rust/bin/cargo CARGO_TARGET_DIR=$tools/target
export POLYLINGS_GRADER=$CARGO_TARGET_DIR/debug/polylings-grader
declare -p CARGO CARGO_HOME CARGO_TARGET_DIR POLYLINGS_GRADER RUSTC >"$source/environment"
cd "$source/course"
"$CARGO" build --locked --package grader

# Grading the solutions builds the lessons' libraries, and shows a fault now and not at the deadline.
trial=$(mktemp -d)
trap 'rm -r "$trial"' EXIT
ln -s "$source" "$trial/source"
cp -r solutions "$trial/submission"
AUTOGRADER=$trial bash "$source/run_autograder"
if grep -q '"status":"failed"' "$trial/results/results.json"; then
  cat "$trial/results/results.json"
  exit 1
fi
