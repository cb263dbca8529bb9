#!/usr/bin/env bash
# fuzz.sh [SECONDS [NAME...]]: runs libFuzzer on each target of tests/fuzz. Its corpus is kept.
source "$(dirname "$0")/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"

seconds=${1:-60}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "'$seconds' is not a number of seconds"
names=("${@:2}")
((${#names[@]} > 0)) || names=(chain netpbm tiff bmp npy table map calibration rtp)

folder=$build_dir/fuzz
need_packages clang libclang-rt-dev
ROWFLOW_BUILD_DIR=$folder "$source_dir/scripts/build.sh" --preset fuzz --target=rowflow-fuzz

cd "$folder"
for name in "${names[@]}"; do
  say "Fuzzing $name"
  mkdir -p "corpus/$name"
  ROWFLOW_FUZZ=$name ROWFLOW_FUZZ_SEEDS=corpus/$name bin/rowflow-fuzz "corpus/$name" \
    -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=100 -artifact_prefix="$name-" \
    -verbosity=0 -print_funcs=0 -print_final_stats=1
done
