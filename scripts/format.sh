#!/usr/bin/env bash
# Rewrites the sources in the project's layout.
source "$(dirname "$0")/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/sources.sh"

need_packages clang-format
need_ruff
cd "$source_dir"
cpp_files | xargs -d '\n' clang-format -i
python_files | xargs -d '\n' -r "$ruff" format --quiet
