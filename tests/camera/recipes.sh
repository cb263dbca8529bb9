#!/usr/bin/env bash
# The commands of docs/recipes.md work, and give the pictures that it shows.
# When a picture is meant to change: ./run recipes
source "$(dirname "$0")/../../scripts/lib/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$source_dir"/docs/recipes/{*.yaml,*.chain,*-before.png,*-flat.png} .
"$source_dir/scripts/recipes/follow.sh"
for picture in "$source_dir"/docs/recipes/*-after.png; do
  "$build_dir/bin/rowflow" compare "$picture" "$(basename "$picture")"
done
