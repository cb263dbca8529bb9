#!/usr/bin/env bash
# What a change needs before it is committed. Arguments go to CTest.
source "$(dirname "$0")/lib/common.sh"
source "$source_dir/scripts/lib/checks.sh"
source "$source_dir/scripts/lib/sources.sh"
cd "$source_dir"

check_sources() {
  local sources
  mapfile -t sources < <(changed_sources)
  step "Lint of what changed" ./run lint --changed
  ((${#sources[@]} == 0)) || step "Changed sources, each alone" .ci/check-includes.sh "${sources[@]}"
}

changed_files >/dev/null # A wrong ROWFLOW_BASE must not pass for no change.
begin_steps
step "Packages and CMake" configure_checked_build
start_background check_sources
step "Build, with warnings as errors" ./run build
step "Tests" ./run test "$@"
step "The manual" .ci/check-docs.sh
finish_background
