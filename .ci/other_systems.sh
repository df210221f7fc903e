#!/usr/bin/env bash
# Tries the course as a Windows, an Arm and a macOS program. The argument is the `cross` tool,
# which takes a system's name and a cargo command, and runs programs under Wine or QEMU.
set -euo pipefail
cross=$(realpath "$1")
cd "$(dirname "$0")/.."

echo "-- Windows, under Wine"
python3 .ci/walkthrough.py "$cross" windows xtask
"$cross" windows cargo test --quiet --lib \
  --package plumbing --package probe --package checker --package site --package launcher

echo "-- Arm Linux, under QEMU"
"$cross" arm cargo --config "target.aarch64-unknown-linux-gnu.runner='$PWD/.ci/qemu.sh'" \
  run --quiet --package xtask -- check --solutions

echo "-- macOS, types only"
"$cross" macos cargo check --quiet --workspace
# These tests have code that is only for Unix.
"$cross" macos cargo check --quiet --package xtask --tests
