#!/usr/bin/env bash
# Runs the `thread` and `sanitize` builds. The reference back end is about ten times as slow in them,
# so cases that mostly wait for it, and reach little code of their own, are left to the release build.
source "$(dirname "$0")/../scripts/lib/common.sh"

left_out=(
  # These would sanitize only NVRTC, a peer or the tests themselves.
  spill 'warp reductions' 'OpenCV has a way to the reference' 'the comparison finds nothing'
  # The same operators, on larger frames or in longer chains.
  'at camera sizes' 'of large frames' 'camera jobs' 'wider than the grid' 'Photos give'
  'No counter is too narrow' 'long chains on' 'reference: streamed'
  # Formats that are laid out like another, and whose short chains still run.
  'or large on (bgr|bgra|bgrx|rgbx|rgb48|nv21|yv12|y42b|y444|uyvy)$'
)

check_threads() {
  "$build_dir/thread/bin/rowflow-test-rows" '~[gpu]' '~reference: streamed*' '~*wider than the grid*'
  "$build_dir/thread/bin/rowflow-test-cpu" '[threads]'
}

# Side by side, because these two programs alone would leave a core idle.
check_threads &>"$build_dir/thread/tests.log" &
threads=$!
status=0
ROWFLOW_BUILD_DIR=$build_dir/sanitize "$source_dir/run" test \
  -E "$(IFS='|' && echo "${left_out[*]}")" || status=$?
wait $threads || status=$?
say ThreadSanitizer
cat "$build_dir/thread/tests.log"
exit $status
