# shellcheck shell=bash
# One job that every way of building and installing must do with the same bytes.

main_chain='blur | sobel | threshold(40)'

# make_frames: leaves in.nv12, in.pgm, and what this build's reference back end makes of them.
make_frames() {
  gst-launch-1.0 --quiet videotestsrc num-buffers=3 pattern=smpte ! \
    video/x-raw,format=NV12,width=324,height=242 ! filesink location=in.nv12
  { printf 'P5 324 242 255\n' && head -c $((324 * 242)) in.nv12; } >in.pgm
  "$ROWFLOW_BUILD_DIR/bin/rowflow" run --backend reference "$main_chain" in.pgm -o right.pgm >/dev/null
  GST_PLUGIN_PATH=$ROWFLOW_BUILD_DIR/lib/gstreamer-1.0 GST_REGISTRY=$PWD/first-registry.bin \
    filter_frames reference right.nv12 gst-launch-1.0
  ! cmp -s in.nv12 right.nv12 || fail "the main job changes nothing"
}

# filter_frames BACKEND OUTPUT LAUNCHER...
filter_frames() {
  "${@:3}" --quiet filesrc location=in.nv12 ! rawvideoparse format=nv12 width=324 height=242 ! \
    rowflow backend="$1" chain="$main_chain" ! filesink location="$2"
}

# check_element LAUNCHER..., with a command that stands for gst-launch-1.0.
check_element() {
  rm -f out.nv12 registry.bin
  GST_REGISTRY=$PWD/registry.bin filter_frames cpu out.nv12 "$@"
  cmp out.nv12 right.nv12

  # Blending a frame with itself changes nothing.
  local frames=(filesrc location=in.nv12 ! rawvideoparse format=nv12 width=324 height=242)
  GST_REGISTRY=$PWD/registry.bin "$@" --quiet "${frames[@]}" ! rowflowmix name=m backend=cpu \
    chain="r = input(right); blend(r) | $main_chain" ! filesink location=mixed.nv12 "${frames[@]}" ! m.sink_right
  cmp mixed.nv12 right.nv12
}

# check_command ROWFLOW..., with a command that stands for rowflow.
check_command() {
  rm -f out.pgm
  "$@" run --backend cpu "$main_chain" in.pgm out.pgm >/dev/null
  cmp out.pgm right.pgm
}

# enter_scratch_folder: sets `work` to a folder outside the checkout that has those files.
enter_scratch_folder() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  make_frames
}
