#!/usr/bin/env bash
# Follows the manual with an installed tree. `sh` blocks must succeed, `console` blocks must print
# what they show, and `chain` blocks must plan. What needs hardware, root or minutes is indented.
source "$(dirname "$0")/../scripts/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/nvidia.sh"

need_packages gstreamer1.0-plugins-{bad,ugly} # For H.264.
nvrtc_dir=$source_dir/build/nvidia/nvrtc-12.6 # For JetPack 6's kernels.
fetch_nvrtc "$nvrtc_dir" 12.6
export LD_LIBRARY_PATH=$nvrtc_dir/lib

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PREFIX=$work/prefix
cmake --install "$build_dir" --prefix "$PREFIX" >/dev/null
export PATH=$PREFIX/bin:$build_dir/bin:$PATH GST_PLUGIN_PATH=$PREFIX/lib/gstreamer-1.0
export CUDA_VISIBLE_DEVICES= # The transcripts are the CPU's.

# Ends each test video, and opens no window.
gst-launch-1.0() {
  local word words=()
  for word in "${@/#autovideosink/fakesink}"; do
    words+=("$word")
    [[ $word != videotestsrc ]] || words+=(num-buffers=5)
  done
  timeout 60 gst-launch-1.0 "${words[@]}"
}
export -f gst-launch-1.0

make_samples() {
  mkdir photos
  cp "$source_dir"/docs/recipes/{*.yaml,*.chain,*-before.png,*-flat.png} .
  cp ideal-before.png photo.png
  for name in photo part photos/a photos/b; do
    rowflow run copy photo.png -o $name.jpg --backend cpu
  done
  gst-launch-1.0 videotestsrc ! video/x-raw,format=NV12,width=1920,height=1080 ! filesink location=in.yuv
  gst-launch-1.0 videotestsrc ! video/x-raw,format=I420 ! x264enc ! mp4mux ! filesink location=in.mp4
}

# Leaves each fenced block in blocks/PAGE-LINE.LANGUAGE.
split_pages() {
  mkdir blocks
  awk '/^```/ {
    page = FILENAME; gsub(/.*\/|\.md$/, "", page)
    file = $0 == "```" ? "" : sprintf("blocks/%s-%03d.%s", page, FNR, substr($0, 4))
    next
  } file {print > file}' "$source_dir"/{README,docs/*}.md
}

# What neither the machine nor the order of threads changes.
essence() { sed -E 's/ on cpu \(.*\)$/ on cpu/' "$1" | sort; }

# One command and its output, of which `...` stands for the rest.
follow_transcript() {
  local lines
  bash -euo pipefail -c "$(sed -n '1s/^\$ //p' "$1")" >printed || return
  lines=$(sed '1d; /^\.\.\.$/,$d' "$1" | tee shown | wc -l)
  ! grep -qxF ... "$1" || sed -i "${lines}q" printed
  diff <(essence shown) <(essence printed)
}

plan() { rowflow explain "@$1" --size 640x360 --format "$2"; }

follow() {
  case $1 in
  *.sh) bash -euo pipefail "$1" ;;
  *.console) follow_transcript "$1" ;;
  *.chain) plan "$1" rgb || plan "$1" gray16 ;;
  esac
}

cd "$work"
make_samples >/dev/null
split_pages
cp camera.yaml blocks
cp "$(grep -l '^int main' blocks/sdk-*.cpp)" edges.cpp
for block in blocks/*.{sh,console,chain}; do
  follow "$block" &>log || fail "${block#*/} (page and line) does not hold: $(<log)"
done
