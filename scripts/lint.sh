#!/usr/bin/env bash
# Checks the layout, the scripts, and every source that the build compiles. With --changed,
# clang-tidy sees only the sources that a change touches; the other tools take seconds for all.
source "$(dirname "$0")/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/sources.sh"

[[ $# == 0 || $* == --changed ]] || fail "lint takes only --changed"
need_packages clang-format clang-tidy shellcheck
need_ruff
cd "$source_dir"

say "clang-format ('./run format' mends what it finds)"
cpp_files | xargs -d '\n' clang-format --dry-run --Werror

say "The layers of folders"
.ci/check-layers.sh

say shellcheck
shell_files | xargs -d '\n' shellcheck --external-sources --source-path=SCRIPTDIR

say ruff
python_files | xargs -d '\n' -r "$ruff" check --quiet
python_files | xargs -d '\n' -r "$ruff" format --check --quiet

# A change to clang-tidy's rules touches every source.
if (($# == 0)) || [[ $(changed_files) == *.clang-tidy* ]]; then
  exec scripts/lint/tidy.sh
fi
sources=$(changed_sources)
[[ -z $sources ]] || xargs -d '\n' scripts/lint/tidy.sh <<<"$sources"
