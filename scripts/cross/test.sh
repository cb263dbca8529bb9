#!/usr/bin/env bash
# test.sh FOLDER: runs a cross build's tests of the cpu back end and of the element under QEMU.
source "$(dirname "$0")/../lib/common.sh"

cd "$1"
cmake --build . --target rowflow-test-{cpu,camera,element,element-mix} --parallel "$(build_jobs)" >&2

# Emulated programs cannot start one another, so GStreamer has to scan its plugins itself.
export GST_REGISTRY_FORK=no GST_REGISTRY=$PWD/registry.bin
unset ROWFLOW_TEST_IMAGES # One photograph would take minutes.

say "Tests on an emulated Cortex-A57"
# Whole programs, because QEMU would translate the same code again for each case.
printf '%s\n' bin/rowflow-test-cpu '~[gpu]' bin/rowflow-test-element '~[gpu]' \
  bin/rowflow-test-element-mix '~[gpu]' bin/rowflow-test-camera '[cpu]' |
  xargs -d '\n' -n 2 -P "$(nproc)" timeout 1800 qemu-aarch64 -cpu cortex-a57 -L "$PWD/sysroot"
