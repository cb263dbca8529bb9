#!/usr/bin/env bash
# Compiles the sources named, or the 30 that changed last, one by one as a user's build does. In a
# unity build a file can lean on its neighbour's #include. All would take a quarter of CI's time.
source "$(dirname "$0")/../scripts/lib/common.sh"

folder=$build_dir/includes
ROWFLOW_BUILD_DIR=$folder "$source_dir/scripts/build.sh" --npp --configure-only \
  -DROWFLOW_CUB_ARCHITECTURES=

candidates() {
  if (($# > 0)); then
    printf '%s\n' "$@"
  else
    git -C "$source_dir" log --name-only --format= -- '*.cpp'
  fi
}

# For Ninja, FILE^ is what is made from FILE.
mapfile -t objects < <(candidates "$@" |
  awk -v root="$source_dir" 'NF && !seen[$0]++ {print root "/" $0}' |
  grep -xFf <(sed -En 's/^ *"file": "(.*)",?$/\1/p' "$folder/compile_commands.json") |
  sed -n "1,$(($# > 0 ? $# : 30))s/\$/^/p")
if ((${#objects[@]} == 0)); then
  (($# > 0)) || fail "git names none of the build's sources"
  exit 0 # Only other configurations compile these.
fi

# Only their own commands: Ninja would first build the libraries that their targets link.
say "${#objects[@]} sources, each alone"
cd "$folder"
ninja -t commands -s "${objects[@]}" | sed 's/$/ -fsyntax-only/' |
  xargs -d '\n' -n 1 -P "$(build_jobs)" sh -c
