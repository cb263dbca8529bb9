#!/usr/bin/env bash
# tidy.sh [SOURCE...]: clang-tidy on all sources, or on those named from the top of the checkout.
# It takes a target's sources as one unit: most of its time goes on the headers that files share.
source "$(dirname "$0")/../lib/common.sh"

folder=$build_dir/lint
rm -rf "$folder"
ROWFLOW_BUILD_DIR=$folder "$source_dir/scripts/build.sh" --npp -DCMAKE_UNITY_BUILD=ON \
  -DROWFLOW_CUB_ARCHITECTURES= --configure-only
cp "$source_dir/.clang-tidy" "$folder"

# An empty pattern matches every source.
printf '%s\n' "${@/#/$source_dir/}" >"$folder/wanted"
wanted() { grep -Ff "$folder/wanted"; }

# Without carets, clang does not count aloud the warnings that it hides in system headers. With
# delayed parsing it skips the templates there that nothing uses, which is a third of its time.
tidy() {
  clang-tidy -p "$folder" --quiet --extra-arg=-f{no-caret-diagnostics,delayed-template-parsing} "$@"
}

# CMake's unit includes its sources, but some checks look only at the main file. So it is given their
# text, and each finding is traced back to its own file and line.
tidy_unit() {
  local sources includes
  mapfile -t sources < <(sed -En 's/^#include "(.*)"$/\1/p' "$1" | grep -vF "$folder/" | wanted)
  ((${#sources[@]} > 0)) || return 0
  mapfile -t includes < <(dirname "${sources[@]}" | sort -u | sed 's/^/--extra-arg=-I/')
  cat "${sources[@]}" >"$1"
  tidy "${includes[@]}" "$1" | awk -v unit="$1:" '
    FILENAME != "-" {origin[NR] = FILENAME ":" FNR; next}
    index($0, unit) == 1 {
      rest = substr($0, length(unit) + 1)
      $0 = origin[rest + 0] substr(rest, index(rest, ":"))
    } {print}' "${sources[@]}" -
}

tidy_file() {
  set -euo pipefail
  case $1 in
  "$folder"/*/Unity/*) tidy_unit "$1" ;;
  "$folder"/*) ;; # Generated.
  *) ! wanted <<<"$1" >/dev/null || tidy "$1" ;;
  esac
}
export folder
export -f wanted tidy tidy_unit tidy_file

say clang-tidy
# shellcheck disable=SC2016 # The inner shell expands it.
sed -En 's/^ *"file": "(.*)",?$/\1/p' "$folder/compile_commands.json" | awk '!seen[$0]++' |
  xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'tidy_file "$1"' _
