#!/usr/bin/env bash
# Makes the pictures of docs/recipes.md again: each "before" from a simulated camera, and each
# "after" by the commands on that page.
source "$(dirname "$0")/lib/common.sh"

"$source_dir/scripts/build.sh"

work=$build_dir/recipes
rm -rf "$work"
mkdir "$work"
cd "$work"
cp "$source_dir"/docs/recipes/*.{yaml,chain} .
for picture in {ideal,visitor,lens,raw,shade,thermal,depth,web}-before web-flat; do
  awk -v camera="${picture%-before}" -f "$source_dir/scripts/recipes/scene.awk" >scene.pnm
  "$build_dir/bin/rowflow" run copy scene.pnm -o "$picture.png"
done
"$source_dir/scripts/recipes/follow.sh"
cp ./*.png "$source_dir/docs/recipes/"
