# Runs the README's commands on real machines. The linters and the slower tests are in .ci/run.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          # Some tests update a clone of the first release.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the oldest Rust that the README allows
        run: |
          rustup toolchain install 1.95 --profile minimal --no-self-update
          rustup default 1.95
      - name: Test
        run: cargo test --no-fail-fast
      # This comes last, because it builds a handout in the same target folder.
      - name: Learn, play and teach
        if: ${{ !cancelled() }}
        run: python .ci/walkthrough.py
      - name: No tracked file changed
        run: git diff --exit-code
