# shellcheck shell=bash
# Lists of the project's own files, a line each, relative to the source folder.

project_files() { find . \( -path ./build -o -path ./.git \) -prune -o -type f \( "$@" \) -print; }

cpp_files() { project_files -regex '.*\.\(cpp\|hpp\|h\|cu\|cuh\)'; }

shell_files() { project_files -name '*.sh' -o -name run; }
