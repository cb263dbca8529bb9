#!/usr/bin/env bash
# Installed as rowflow-selftest: says whether Rowflow works on this machine, and how fast.
set -euo pipefail

usage() {
  cat <<'USAGE'
Usage: rowflow-selftest [--full] [--managed] [--report FILE]

Tests the installed Rowflow, and prints a report that is fit to paste into a bug.

  --full         Run every case and the whole benchmark, not a selection
  --managed      Test managed memory on a machine that is not a Jetson
  --report FILE  Where to save the report (rowflow-selftest.txt)

The exit status is 1 if a step failed, and 2 for a wrong call.
USAGE
}

wrong_call() {
  printf 'rowflow-selftest: %s\n' "$*" >&2
  exit 2
}

mode=quick
with_managed=false
report=rowflow-selftest.txt
backup=numbered # Nobody named the default, and it may show a fault that is now gone.
while (($#)); do
  case $1 in
  --full) mode=full ;;
  --managed) with_managed=true ;;
  --report)
    (($# > 1)) || wrong_call "--report needs a file"
    report=$2
    backup=none
    shift
    ;;
  -h | --help) usage && exit ;;
  *) wrong_call "no such option: $1 (try --help)" ;;
  esac
  shift
done

prefix=$(realpath "$(dirname "$(realpath "$0")")/..")
parts=$prefix/lib/rowflow/selftest
[[ -d $parts ]] || wrong_call "$parts is missing: this script runs only where it is installed"
[[ $backup == none || ! -s $report ]] || cp --force --backup=$backup -- "$report" "$report" ||
  wrong_call "cannot keep the older report: name another file with --report"
: >"$report" || wrong_call "cannot write the report: name another file with --report"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C PATH=$prefix/bin:$PATH:/usr/sbin
unset DISPLAY # NVIDIA's EGL fails on a display that ssh forwards, and needs none.
unset ROWFLOW_KERNEL_DIR # Kernels made ahead of time are for other chains than these.

# shellcheck source=selftest/cases.sh
source "$parts/cases.sh"
# shellcheck source=selftest/machine.sh
source "$parts/machine.sh"
# shellcheck source=selftest/pipelines.sh
source "$parts/pipelines.sh"
# shellcheck source=selftest/report.sh
source "$parts/report.sh"

# Sets `backend` to the one that chains run on.
check_doctor() {
  local status=0
  timeout --kill-after 5 600 rowflow doctor >"$work/doctor" 2>&1 || status=$?
  cat "$work/doctor"
  backend=cpu
  if grep -Eq '^Chains (will run|fail) on cuda' "$work/doctor"; then
    backend=cuda
  fi
  ((status == 0)) || verdict failed "exit status $status" || return
  # The doctor is content with the CPU. Only a Jetson is known to have a GPU.
  if is_jetson && [[ $backend != cuda ]]; then
    verdict failed "this Jetson's GPU cannot be used"
  elif [[ $backend == cuda ]] && grep -q '^  problem ' "$work/doctor"; then
    verdict failed "it found a problem"
  else
    verdict passed "chains run on $backend"
  fi
}

# The doctor has tried it, if there is any.
check_real_nvmm() {
  if grep -Eq '^  problem +(NVMM|dma-buf)' "$work/doctor"; then
    verdict failed "see the doctor's findings"
  elif grep -Eq '^  ok +NVMM, pitch-linear' "$work/doctor"; then
    verdict passed "on $backend"
  else
    verdict "not run" "the doctor found no NVMM"
  fi
}

on_gpu() {
  [[ $backend == cuda ]] || verdict "not run" "no usable GPU" || return
  "$@"
}

check_managed() {
  $with_managed || verdict "not run" "not a Jetson; --managed runs it" || return
  check_cases sdk --managed '[managed]'
}

check_benchmark() {
  local options=(--backend "$backend" --size 1920x1080) limit=14400
  if [[ $mode == quick ]]; then
    options+=(--filter 'chains: threshold gray8 or latency:')
    limit=900
  fi
  if $with_managed && [[ $backend == cuda ]]; then
    options+=(--managed)
  fi
  timeout --kill-after 5 "$limit" rowflow-bench "${options[@]}" ||
    verdict failed "exit status $?" || return
  verdict passed "on $backend"
}

if is_jetson; then
  with_managed=true
fi
describe_machine >"$work/machine"

step --keep "Doctor" check_doctor
step "NVMM, NVIDIA's library" check_real_nvmm
# From here on every kernel is compiled, and the user's own cache stays as it is.
export ROWFLOW_CACHE_DIR=$work/kernels
step "CPU tests" check_cases sdk "$(cases_of cpu)"
step "GPU tests" on_gpu check_cases sdk "$(cases_of gpu)"
step "Row streams on the GPU" on_gpu check_cases rows "$(cases_of rows)"
step "Managed memory" on_gpu check_managed
step "NVMM, stand-in library" on_gpu check_cases 'nvmm-*' "$(cases_of nvmm)"
step "Pipeline, system memory" check_system_pipeline
step "Pipeline, nvvidconv pitch-linear" check_nvmm_pipeline false
step "Pipeline, nvvidconv block-linear" on_gpu check_nvmm_pipeline true
step "Pipeline, two inputs" check_mix
step "Pipeline, no format named" check_unnamed_format
step "Pipeline, colour" check_colour
step "Pipeline, each NVMM format" check_nvmm_formats
step --keep "Benchmark" check_benchmark

print_report | anonymised | tee "$report"
echo "The report is in $report" >&2
(($(steps_that FAILED) == 0))
