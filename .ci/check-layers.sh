#!/usr/bin/env bash
# No folder of the product includes a folder that includes it, however indirectly, and none has
# grown past what a reader can take in.
source "$(dirname "$0")/../scripts/lib/common.sh"
cd "$source_dir"

most_files=34
roots=(sdk/src kernels gst-plugin)

# Each line is a folder and one that it includes. The SDK also finds the headers of kernels/.
dependencies() {
  local root file header base
  for root in "${roots[@]}"; do
    while IFS=: read -r file header; do
      for base in "$root" kernels; do
        [[ ! -f $base/$header ]] || echo "${file%/*} $(dirname "$base/$header")"
      done
    done < <(grep -rHoP '^#include "\K[^"]+' "$root")
  done
}

# A group, such as backends/, counts as one folder too.
edges=$(dependencies | sort -u)
for view in "$edges" "$(sed -E 's,(sdk/src/[^/ ]+)/[^ ]*,\1,g' <<<"$edges")"; do
  tsort <<<"$view" >/dev/null || fail "the folders above include each other"
done

crowded=$(find "${roots[@]}" -type f -printf '%h\n' | sort | uniq -c | awk -v most=$most_files '$1 > most')
[[ -z $crowded ]] || fail "these folders have more than $most_files files: $crowded"
