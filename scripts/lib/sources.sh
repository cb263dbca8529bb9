# shellcheck shell=bash
# Lists of the project's own files, a line each, relative to the source folder.

project_files() { find . \( -path ./build -o -path ./.git \) -prune -o -type f \( "$@" \) -print; }

cpp_files() { project_files -regex '.*\.\(cpp\|hpp\|h\|cu\|cuh\)'; }

shell_files() { project_files -name '*.sh' -o -name run; }

python_files() { project_files -name '*.py'; }

# The files that differ from where this branch left main, or ROWFLOW_BASE, committed or not.
changed_files() {
  local branch=${ROWFLOW_BASE:-} base
  if [[ -z $branch ]]; then
    branch=$(git rev-parse --verify --quiet 'main@{upstream}' 2>/dev/null ||
      git rev-parse --verify --quiet main) || branch=origin/main
  fi
  base=$(git merge-base HEAD "$branch") || fail "set ROWFLOW_BASE to the commit that this change starts from"
  git diff --name-only --diff-filter=d "$base"
  git ls-files --others --exclude-standard
}

# The C++ sources among those, and for each changed header one source that includes it.
changed_sources() {
  local file
  changed_files | while IFS= read -r file; do
    case $file in
    *.cpp) echo "$file" ;;
    *.hpp | *.h | *.cuh) source_including "$file" || true ;;
    esac
  done | sort -u
}

# source_including HEADER: its own source if it has one, or else the first that reaches it.
source_including() {
  local file name headers=()
  if [[ -f ${1%.*}.cpp ]]; then
    echo "${1%.*}.cpp"
    return
  fi
  while IFS='"<>' read -r file name _; do
    file=${file%%:*}
    # A file beside the includer comes before those on the include path.
    [[ ! -f ${file%/*}/$name ]] || name=${file%/*}/$name
    [[ /$1 == */"$name" ]] || continue
    if [[ $file == *.cpp ]]; then
      echo "$file"
      return
    fi
    [[ " ${*} " == *" $file "* ]] || headers+=("$file")
  done < <(git grep --untracked -E "^#include [\"<](.*/)?${1##*/}[\">]" -- '*.cpp' '*.hpp' '*.h' '*.cuh')
  for file in "${headers[@]}"; do
    ! source_including "$file" "$@" || return 0
  done
  return 1
}
