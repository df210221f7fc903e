#!/usr/bin/env bash
# Runs an Arm build of `xtask` under QEMU. QEMU does not emulate the programs that `xtask` starts,
# so this script also acts as its rustc, and puts a script that starts QEMU in each answer's place.
set -euo pipefail
qemu=("$(command -v qemu-aarch64-static)" -L /usr/aarch64-linux-gnu)
if [ -z "${REAL_RUSTC:-}" ]; then
  export REAL_RUSTC=$RUSTC
  RUSTC=$0 exec "${qemu[@]}" "$@"
fi
"$REAL_RUSTC" "$@"
if [ "${*: -1}" = answer ]; then
  mv answer answer.arm
  printf '#!/bin/sh\nexec %s "%s"\n' "${qemu[*]}" "$PWD/answer.arm" >answer
  chmod +x answer
fi
