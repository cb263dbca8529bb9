#!/usr/bin/env bash
# The self-test's verdicts and report, in a prefix whose programs are stand-ins, on a made-up board.
source "$(dirname "$0")/harness.sh"

parts=prefix/lib/rowflow/selftest
selftest=prefix/bin/rowflow-selftest
report=rowflow-selftest.txt
install -D "$source_dir/board/selftest.sh" $selftest
install -D -t $parts "$source_dir"/{board/selftest/*,scripts/bundle/run-cases.sh}
install -D /dev/null prefix/lib/aarch64-linux-gnu/gstreamer-1.0/libgstrowflow.so
export ROWFLOW_SELFTEST_ROOT=$sandbox/root
touch calls

stand_in prefix/bin/rowflow <<'SCRIPT'
printf '%s\n' "$FINDINGS" "Chains will run on $BACKEND (a device)."
SCRIPT
stand_in prefix/bin/rowflow-bench <<'SCRIPT'
echo "figures for $*"
exit "${BENCH_STATUS:-0}"
SCRIPT
# Its one case is named after the program, or `managed`.
for name in sdk rows nvmm-jetpack5; do
  stand_in $parts/bin/rowflow-test-$name <<'SCRIPT'
case ${*: -1} in
--help | '[alone]') ;;
'[managed]') echo managed ;;
"${0##*/}" | managed)
  echo "$1" >>"$sandbox/calls"
  [[ $1 != "${SKIPPING:-}" ]] || exit 77
  [[ $1 != "${FAILING:-}" ]] || ! seq -f 'fault %g' 500
  ;;
*) echo "${0##*/}" ;;
esac
SCRIPT
done
stand_in bin/gst-inspect-1.0 <<'SCRIPT'
[[ -e $sandbox/root/etc/nv_tegra_release ]] || exit 1
[[ $1 == rowflow ]] && other=BGRA || other=YVYU
printf '%s\n' '  video/x-raw(memory:NVMM)' "    format: { (string)NV12, (string)RGBA, (string)$other }"
SCRIPT
# It writes a green pixel or 12 black frames, with a wrong byte if the pipeline matches SPOILT.
# It fails if the pipeline matches UNLINKED.
stand_in bin/gst-launch-1.0 <<'SCRIPT'
[[ $1 != --version ]] || exit 0
[[ $* != ${UNLINKED:-} ]] || exit 1
sink=${*: -1}
[[ $* == ${SPOILT:-} ]] && printf x >"${sink#*=}" || : >"${sink#*=}"
if [[ $* == *pattern=green* ]]; then
  printf '\0\377\0\377' >>"${sink#*=}"
else
  truncate --size "${BYTES:-16588800}" "${sink#*=}"
fi
SCRIPT

board_file() { install -D -m 644 <(echo "$2") "root/$1"; }

be_a_jetson() {
  export BACKEND=cuda FINDINGS='  ok       NVMM, pitch-linear: read and written in place'
  board_file etc/nv_tegra_release '# R36 (release), REVISION: 4.3, GCID: 1, BOARD: generic'
  board_file proc/device-tree/model 'A made-up Orin'
  local gpu=sys/class/devfreq/17000000.gpu
  board_file $gpu/cur_freq 200000000
  board_file $gpu/min_freq 100000000
  board_file $gpu/max_freq 300000000
  board_file $gpu/governor some
  stand_in bin/nvpmodel <<<'printf "NV Power Mode: 15W\n0\n"'
}

case_all_steps_run_on_a_jetson() {
  be_a_jetson
  exits_with 0 $selftest
  cmp out $report
  has $report '^Steps: 15 passed, 0 failed, 0 not run$'
  has $report 'Board +A made-up Orin$'
  has $report 'L4T +R36.4.3$'
  has $report 'Power mode +15W$'
  has $report 'GPU clock +200 MHz, in 100 to 300 \(some\)$'
  has $report 'figures for --backend cuda .*--filter .*--managed'
  has $report 'stand-in library .* proves nothing about real NVMM'
  has calls '^managed$'
  exits_with 0 $selftest --full
  has $report 'figures for'
  lacks $report --filter
}

case_managed_memory_waits_for_a_jetson_or_a_request() {
  export BACKEND=cuda FINDINGS=''
  exits_with 0 $selftest
  has $report '^  not run +Managed memory'
  has $report "^  not run +NVMM, NVIDIA's"
  has $report '^  not run +Pipeline, nvvidconv pitch'
  lacks $report 'figures.*--managed'
  lacks calls managed
  exits_with 0 $selftest --managed
  has $report '^  passed +Managed memory'
  has calls '^managed$'
}

case_a_failed_case_is_abridged_and_the_rest_still_runs() {
  be_a_jetson
  FAILING=rowflow-test-rows exits_with 1 $selftest
  has $report '^Steps: 14 passed, 1 failed'
  has $report '^  FAILED +Row streams on the GPU +0 passed, 1 failed'
  has $report 'fault 1$'
  lacks $report 'fault 250$'
  BENCH_STATUS=1 exits_with 1 $selftest
  has $report '^  FAILED +Benchmark'
}

case_cases_that_do_not_run_do_not_pass() {
  be_a_jetson
  rm $parts/bin/rowflow-test-nvmm-jetpack5
  SKIPPING=rowflow-test-rows exits_with 1 $selftest
  has $report '^  FAILED +Row streams.* 1 skipped'
  has $report '^  not run +NVMM, stand-in'
  stand_in $parts/bin/rowflow-test-rows <<<'echo no such library >&2; exit 127'
  exits_with 1 $selftest
  has $report '^  FAILED +Row streams.*cannot start'
  has $report 'no such library'
}

case_a_jetson_needs_its_gpu_and_its_nvmm() {
  be_a_jetson
  BACKEND=cpu exits_with 1 $selftest
  has $report "^  FAILED +Doctor +this Jetson's GPU cannot be used"
  has $report '^  not run +GPU tests +no usable GPU'
  FINDINGS+=$'\n  problem  NVMM, block-linear: wrong pixels'
  exits_with 1 $selftest
  has $report "^  FAILED +NVMM, NVIDIA's"
}

case_wrong_bytes_from_a_pipeline_are_traced() {
  be_a_jetson
  SPOILT='*bl-output=true*backend=cuda*' exits_with 1 $selftest
  has $report '^  passed +Pipeline, nvvidconv pitch-linear'
  has $report '^  FAILED +Pipeline, nvvidconv block-linear .*alone keeps every byte'
  SPOILT='*nvvidconv*' exits_with 1 $selftest
  has $report '^  FAILED +Pipeline, nvvidconv pitch-linear .*alone fails too'
  SPOILT='*NVMM*rowflowmix*' exits_with 1 $selftest
  has $report '^  FAILED +Pipeline, two inputs +in NVMM'
  BYTES=0 exits_with 1 $selftest
  has $report '^  FAILED +Pipeline, system memory'
}

case_a_format_that_fails_is_named() {
  be_a_jetson
  exits_with 0 $selftest
  has $report '^  passed +Pipeline, each NVMM format +3 on cuda, 2 of them with nvvidconv$'
  UNLINKED='*format=BGRA*' exits_with 0 $selftest
  has $report '^  passed +Pipeline, each NVMM format +2 on cuda'
  UNLINKED='*fakesrc*' exits_with 1 $selftest
  has $report '^  FAILED +Pipeline, each NVMM format +the element offers no NVMM'
  SPOILT='*NVMM),format=BGRA*' exits_with 1 $selftest
  has $report '^  FAILED +Pipeline, each NVMM format +on cuda: BGRA$'
  SPOILT='*NVMM) ! nvvidconv ! video/x-raw,format=RGBA*' exits_with 1 $selftest
  has $report '^  FAILED +Pipeline, each NVMM format +on cuda: RGBA$'
  has $report "^  FAILED +Pipeline, colour +nvvidconv misreads the element's"
}

# The real GStreamer and element on the CPU, with the stand-in converter as nvvidconv.
use_real_pipelines() {
  local stand_ins=$build_dir/lib/stand-ins
  if [[ ! -e $stand_ins/gstreamer-1.0/libgststandins.so ]]; then
    echo "SKIPPED: this build has no stand-ins for NVIDIA's elements"
    exit 77
  fi
  rm bin/gst-{inspect,launch}-1.0
  ln -sf "$build_dir/lib/gstreamer-1.0/libgstrowflow.so" prefix/lib/aarch64-linux-gnu/gstreamer-1.0
  export BACKEND=cpu FINDINGS='' STAND_IN_AS_NVVIDCONV=1 GST_PLUGIN_PATH=$stand_ins/gstreamer-1.0 \
    LD_LIBRARY_PATH=$stand_ins/jetpack5:$build_dir/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

case_real_pipelines_pass_with_the_stand_in_converter() {
  use_real_pipelines
  exits_with 0 $selftest
  has $report '^  passed +Pipeline, nvvidconv pitch-linear'
  has $report '^  passed +Pipeline, two inputs +in system memory and NVMM'
  has $report '^  passed +Pipeline, no format named'
  has $report '^  passed +Pipeline, colour'
  has $report '^  passed +Pipeline, each NVMM format +19 on cpu, 13 of them'
}

case_real_pipelines_show_an_element_that_gets_gray_or_assumes_bt709() {
  use_real_pipelines
  # Caps before the element give it both faults.
  real_launch=$(command -v gst-launch-1.0)
  export real_launch
  stand_in bin/gst-launch-1.0 <<'SCRIPT'
nvmm='video/x-raw(memory:NVMM)'
case $* in
*fakesrc*) exit 1 ;; # The other case has tried each format.
*'nvvidconv ! rowflow'*) caps="$nvmm,format=NV12; $nvmm,format=GRAY8" ;;
*pattern=green*) caps=$nvmm,colorimetry=bt709 ;;
*) exec "$real_launch" "$@" ;;
esac
words=()
for word; do
  [[ $word != rowflow ]] || words+=(capsfilter "caps=$caps" !)
  words+=("$word")
done
exec "$real_launch" "${words[@]}"
SCRIPT
  exits_with 1 $selftest
  has $report '^  passed +Pipeline, nvvidconv pitch-linear'
  has $report '^  FAILED +Pipeline, no format named'
  has $report 'Wrong bytes in NV12'
  has $report "^  FAILED +Pipeline, colour +the element misreads"
  has $report 'Green is 0, 21[0-9], 0'
}

case_the_report_names_nobody() {
  be_a_jetson
  stand_in bin/uname <<'SCRIPT'
[[ $1 == -n ]] && echo line-7.factory.example || echo 5.15.148-tegra aarch64
SCRIPT
  stand_in bin/id <<<'echo ada'
  FINDINGS="/home/ada/.cache of ada on line-7.factory.example (line-7), 192.0.2.7, $sandbox/prefix/lib"
  HOME=/home/ada exits_with 0 $selftest
  has $report '^  ~/.cache of NAME on NAME \(NAME\), ADDRESS, PREFIX/lib$'
  has $report 'Kernel +5.15.148-tegra'
}

case_an_older_report_is_kept() {
  be_a_jetson
  echo older >$report
  exits_with 0 $selftest
  has $report '^Steps: '
  has $report.~1~ '^older$'
  exits_with 0 $selftest --report $report
  [[ ! -e $report.~2~ ]] || fail "a report that was named got a number"
}

case_wrong_calls() {
  exits_with 2 $selftest --fast
  exits_with 2 $selftest --report
  exits_with 2 $selftest --report no/such/folder
  has err 'cannot write the report'
}

"case_$1"
