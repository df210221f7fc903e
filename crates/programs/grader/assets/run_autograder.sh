#!/usr/bin/env bash
# Gradescope runs this for each submission.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
# shellcheck source=/dev/null # setup.sh writes it.
. "$root/source/environment"
cd "$root/source/course"
exec "$POLYLINGS_GRADER" autograde "$root"
