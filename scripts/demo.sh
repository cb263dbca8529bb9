#!/usr/bin/env bash
# Finds the edges in a test video with the element, and in one of its frames with the command line.
source "$(dirname "$0")/lib/common.sh"

"$source_dir/scripts/build.sh" --target={rowflow-cli,gstrowflow}

pictures=$build_dir/demo
mkdir -p "$pictures"
cd "$pictures"
export PATH=$build_dir/bin:$PATH GST_PLUGIN_PATH=$build_dir/lib/gstreamer-1.0

# Prints the command so that it can be pasted into a shell.
show_and_run() {
  local word shown=()
  for word; do
    [[ $word != *' '* ]] || word="'$word'"
    shown+=("$word")
  done
  say "${shown[*]}"
  "$@"
}

# Each frame overwrites the last, which leaves the final one before and after the filter.
show_and_run gst-launch-1.0 --quiet \
  videotestsrc num-buffers=30 horizontal-speed=4 ! video/x-raw,format=I420,width=1280,height=720 ! \
  tee name=camera ! queue ! jpegenc ! multifilesink location=before.jpg \
  camera. ! queue ! rowflow chain='blur | sobel | threshold(40)' ! \
  jpegenc ! multifilesink location=after-element.jpg

show_and_run rowflow run 'gray | blur | sobel' before.jpg -o after-cli.png --verify --time

# It says whether the GPU or the CPU did the work. Having no GPU does not fail the demo.
show_and_run rowflow doctor || true

say "Pictures to look at:"
printf '%s\n' "$pictures"/{before.jpg,after-element.jpg,after-cli.png}
