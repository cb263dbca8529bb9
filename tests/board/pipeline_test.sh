#!/usr/bin/env bash
# rowflow-pipeline, as the service starts and stops it.
source "$(dirname "$0")/harness.sh"

export PATH=$build_dir/bin:$PATH GST_PLUGIN_PATH=$build_dir/lib/gstreamer-1.0
export GST_REGISTRY=$sandbox/registry.bin

# The usb sample, with a test picture for its camera and any further edits.
sample() {
  sed -e 's/^v4l2src.*/videotestsrc is-live=true/' -e 's/backend=cuda/backend=cpu/' "$@" \
    "$source_dir/board/service/usb.pipeline" >camera
}

# records FRAMES PATTERN SINK...: writes the file `camera`, at ten frames a second.
records() {
  echo "videotestsrc num-buffers=$1 pattern=$2 !" \
    "video/x-raw,format=I420,width=64,height=48,framerate=10/1 ! jpegenc ! ${*:3}" >camera
}

# start_until CONDITION [OPTION...]: leaves the pipeline playing, as the process $service.
start_until() {
  rowflow-pipeline "${@:2}" camera 2>journal &
  service=$!
  trap 'kill -KILL $service 2>/dev/null || true; rm -rf "$sandbox"' EXIT
  until eval "$1"; do
    kill -0 $service
    sleep 0.1
  done
}

# plays FILE: at least one frame of it.
plays() {
  rm -f frame
  timeout 30 gst-launch-1.0 --quiet filesrc location="$1" ! qtdemux ! jpegdec ! \
    multifilesink location=frame || true
  [[ -s frame ]]
}

has_a_whole_fragment() { (($(grep -aos moof "$1" | wc -l) > 1)); }

# holds FOLDER NAME...: and nothing else.
holds() {
  local found
  found=$(cd "$1" && LC_ALL=C && echo *)
  [[ $found == "${*:2}" ]] || fail "$1 holds $found, not ${*:2}"
}

# restart_keeps FRAMES SINK...: records into disk/ anew, and finds its older files unchanged.
restart_keeps() {
  find disk -type f -exec md5sum {} + >sums
  records "$1" snow "${@:2}"
  exits_with 0 rowflow-pipeline camera
  md5sum --quiet --check sums || fail "a recording was replaced"
}

# first_start FRAMES SINK...
first_start() {
  mkdir -p disk
  records "$1" ball "${@:2}"
  exits_with 0 rowflow-pipeline camera
}

# As users have it in their copies of the first samples, but with files of a second.
split='splitmuxsink muxer=qtmux location=disk/edges-%02d.mov max-size-time=1000000000'

# With no index, which only EOS writes, a recording that is not in fragments does not play.
case_stopping_finishes_the_recording() {
  sample -e 's/ fragment-duration=1000//'
  start_until '[[ -s edges-000000.mov ]]'
  kill -TERM $service
  wait $service
  plays edges-000000.mov || fail "the recording has no frame"
}

case_an_error_finishes_the_recording() {
  mkdir disk
  echo "videotestsrc is-live=true ! jpegenc ! ${split% *}" \
    'videotestsrc is-live=true ! identity error-after=30 ! fakesink' >camera
  exits_with 1 rowflow-pipeline camera
  plays disk/edges-00.mov || fail "the moments before the fault do not play"
}

case_the_sample_survives_a_kill_and_the_restart() {
  sample
  start_until 'has_a_whole_fragment edges-000000.mov'
  kill -KILL $service
  wait $service || true
  cp edges-000000.mov before
  start_until '[[ -s edges-000001.mov ]]'
  kill -TERM $service
  wait $service
  cmp before edges-000000.mov
  plays edges-000000.mov || fail "the recording that was cut short does not play"
}

case_splitmuxsink_goes_on_numbering() {
  first_start 15 "$split"
  restart_keeps 15 "$split"
  holds disk edges-0{0,1,2,3}.mov
  has err 'recording to disk/edges-02.mov. Earlier starts left 2 files'
}

case_max_files_deletes_only_from_its_own_start() {
  first_start 45 "$split" max-files=2
  holds disk edges-0{3,4}.mov
  for _ in 1 2 3; do # A crash loop.
    restart_keeps 1 "$split" max-files=2
  done
  restart_keeps 35 "$split" max-files=2
  holds disk edges-{03,04,05,06,07,10,11}.mov
}

case_multifilesink_goes_on_numbering() {
  local sink='multifilesink location=disk/100%%-%x0.jpg max-files=2'
  first_start 11 "$sink" index=5
  touch disk/100%-ff0.jpg # Empty, so no recording.
  echo notes | tee disk/{100%-0990.jpg,other990.jpg} >/dev/null
  restart_keeps 3 "$sink" index=5
  holds disk 100%-{099,11,12,e,f,ff}0.jpg other990.jpg
}

case_a_name_with_no_number_gets_one() {
  local sink
  for sink in 'qtmux ! filesink' 'splitmuxsink muxer=qtmux' 'multifilesink next-file=max-size'; do
    first_start 2 "$sink location=disk/door.mov"
    restart_keeps 2 "$sink location=disk/door.mov"
    restart_keeps 3 "$sink location=disk/door.mov"
    holds disk door.{1.,2.,}mov
    rm -r disk
  done
}

case_a_sink_in_a_bin_is_protected() {
  first_start 1 '( queue ! filesink location=disk/50%.jpg )'
  restart_keeps 1 '( queue ! filesink location=disk/50%.jpg )'
  holds disk 50%.{1.,}jpg
}

case_starts_that_record_nothing_leave_no_pile() {
  first_start 1 filesink location=disk/a.jpg
  for _ in 1 2 3; do
    restart_keeps 0 filesink location=disk/a.jpg
  done
  holds disk a.{1.,}jpg
}

case_what_is_no_recording_keeps_its_name() {
  local sinks='tee name=t ! queue ! multifilesink location=disk/latest.jpg
    t. ! queue ! filesink location=disk/all append=true
    t. ! queue ! filesink location=/dev/null
    t. ! queue ! filesink location=/dev/stdout'
  mkdir disk
  records 1 black "$sinks"
  rowflow-pipeline camera >>log
  rowflow-pipeline camera >>log
  holds disk all latest.jpg
  cat disk/latest.jpg{,} | cmp - disk/all
  cmp log disk/all
}

case_replace_leaves_the_names_to_the_sinks() {
  first_start 5 "$split"
  records 35 snow "$split" max-files=2
  exits_with 0 rowflow-pipeline --replace camera
  holds disk edges-0{0,1}.mov
}

case_it_does_not_start_on_a_full_disk() {
  mkdir disk
  records 1 ball "$split"
  exits_with 1 rowflow-pipeline --min-free=2000000000 camera
  has err '^error: the disk of .*/disk/? has .* free'
  holds disk '*'
  exits_with 2 rowflow-pipeline --min-free=-1 camera
}

# The folder's name comes to lead to a file system with no room.
case_a_disk_that_fills_finishes_the_recording() {
  mkdir roomy
  ln -s roomy disk
  echo "videotestsrc is-live=true ! jpegenc ! ${split% *}" >camera
  start_until '[[ -s disk/edges-00.mov ]]' --min-free=1
  ln -sfn /proc disk
  exits_with 1 wait $service
  has journal '^error: the disk of /proc'
  plays roomy/edges-00.mov || fail "the recording was not finished"
}

# Its second frame is an hour away, and the other source goes on.
case_a_camera_that_stalls_ends_it() {
  mkdir disk
  echo 'videotestsrc name=door is-live=true ! video/x-raw,framerate=1/3600 ! fakesink' \
    "videotestsrc is-live=true ! jpegenc ! ${split% *}" >camera
  exits_with 1 timeout --kill-after 1 60 rowflow-pipeline --stall-timeout=2 camera
  has err '^error: door has passed on nothing for 2 s'
  plays disk/edges-00.mov || fail "the recording was not finished"
}

case_a_source_that_flows_or_has_ended_or_is_not_live_is_no_stall() {
  echo 'videotestsrc is-live=true num-buffers=120 ! fakesink' \
    'videotestsrc is-live=true num-buffers=1 ! fakesink' \
    'videotestsrc num-buffers=2 ! video/x-raw,framerate=1/3 ! fakesink sync=true' >camera
  exits_with 0 rowflow-pipeline --stall-timeout=2 camera
  exits_with 2 rowflow-pipeline --stall-timeout=-1 camera
}

case_a_file_may_have_comments_and_indents() {
  printf '%s\n' '# One white row.' 'videotestsrc num-buffers=1 pattern=solid-color' '' \
    '  ! video/x-raw,format=RGB,width=4,height=1' '  # ! nosuchelement' \
    '  ! rowflow chain="gray | add(-222)" ! filesink location=raw' >camera
  exits_with 0 rowflow-pipeline camera
  has raw '^!!!!$'
}

# The second branch never ends.
case_an_error_ends_it_without_eos() {
  echo 'videotestsrc ! identity error-after=2 ! fakesink videotestsrc is-live=true ! fakesink' >camera
  exits_with 1 timeout 60 rowflow-pipeline camera
  has err '^error from identity'
}

# Nobody empties the appsink, so its branch hangs as a failed camera may.
case_an_error_ends_a_recording_that_cannot_finish() {
  echo 'videotestsrc is-live=true ! video/x-raw,width=16,height=16 ! filesink location=raw' \
    'videotestsrc ! appsink max-buffers=1 sync=false videotestsrc ! identity error-after=9 ! fakesink' >camera
  exits_with 1 timeout 60 rowflow-pipeline camera
  has err '^error from identity'
}

case_a_pipeline_that_cannot_start_says_why() {
  exits_with 1 rowflow-pipeline missing
  has err '^error: .*missing'
  echo 'videotestsrc ! nosuchelement ! fakesink' >camera
  exits_with 1 rowflow-pipeline camera
  has err '^error: .*nosuchelement'
  echo 'videotestsrc ! rowflow chain=sobbel ! fakesink' >camera
  exits_with 1 rowflow-pipeline camera
  has err '^error from rowflow0: .*sobbel'
  records 1 ball multifilesink location=%s-%d.jpg
  exits_with 1 rowflow-pipeline camera
  has err '^error: .*may have one number'
  echo fakesink >camera
  exits_with 1 rowflow-pipeline camera
  echo '# Nothing.' >camera
  exits_with 1 rowflow-pipeline camera
  exits_with 2 rowflow-pipeline
}

"case_$1"
