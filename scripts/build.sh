#!/usr/bin/env bash
# Installs what is missing, configures and builds.
source "$(dirname "$0")/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/nvidia.sh"

downloads=$source_dir/build/nvidia # Shared by all build folders.

# With paths relative to itself, a build folder finds in ccache what another has compiled.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$build_dir}

configure() {
  CMAKE_GENERATOR=Ninja cmake -S "$source_dir" -B "$build_dir" "$@" >"$build_dir/configure.log"
}

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build_dir/CMakeCache.txt"; }

# CMake alone judges what this machine has.
not_found() { [[ $(cached "$1") == *-NOTFOUND ]]; }

supply_cuda() {
  [[ $(cached ROWFLOW_CUDA) == ON ]] || return 0
  not_found ROWFLOW_CUDA_INCLUDE_DIR || not_found ROWFLOW_NVRTC_INCLUDE_DIR || return 0
  local major prefix
  major=$(driver_cuda_major)
  prefix=$downloads/cuda-$major
  fetch_cuda "$prefix" "$major"
  [[ -d $prefix ]] || return 0
  configure -DROWFLOW_{CUDA,NVRTC}_INCLUDE_DIR="$prefix/include" -DROWFLOW_NVRTC_HINT="$prefix/lib"
}

supply_npp() {
  not_found ROWFLOW_NPP_INCLUDE_DIR || return 0
  local version prefix
  version=$(awk '$2 == "CUDA_VERSION" {print $3; exit}' "$(cached ROWFLOW_CUDA_INCLUDE_DIR)/cuda.h")
  prefix=$downloads/npp-$((version / 1000))
  fetch_npp "$prefix" $((version / 1000))
  [[ -d $prefix ]] || return 0
  configure -DROWFLOW_NPP_INCLUDE_DIR="$prefix/include"
}

with_npp=false
configure_only=false
cmake_options=()
targets=()
for argument; do
  case $argument in
  --npp) with_npp=true ;;
  --configure-only) configure_only=true ;;
  --target=*) targets+=(--target "${argument#*=}") ;;
  *) cmake_options+=("$argument") ;;
  esac
done

need_build_packages
say "Building in $build_dir"
mkdir -p "$build_dir"
configure "${cmake_options[@]}"
supply_cuda
if $with_npp; then
  supply_npp
fi
sed -n 's/^-- Rowflow: //p' "$build_dir/configure.log" >&2
! $configure_only || exit 0
cmake --build "$build_dir" "${targets[@]}" --parallel "$(build_jobs)" >&2
