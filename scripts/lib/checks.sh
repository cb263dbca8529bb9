# shellcheck shell=bash disable=SC2154 # common.sh sets the folders.
# What ./run check, .ci/run and .ci/full share: one build, and steps that are timed.

source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

# Real photographs are not kept in the repository. Without them their tests are skipped.
if [[ -d $source_dir/../shared/images ]]; then
  export ROWFLOW_TEST_IMAGES=${ROWFLOW_TEST_IMAGES:-$source_dir/../shared/images}
fi

# Every header is parsed once for a target, and not once for each of its sources.
cached_unity=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)

# configure_checked_build [PACKAGE...]: installs the linters, all without which a test would be
# skipped, and those packages. Installs and downloads cannot run side by side, so this comes first.
configure_checked_build() {
  need_packages ccache clang-format clang-tidy shellcheck python3-pip patchelf xz-utils \
    gstreamer1.0-{plugins-bad,plugins-ugly,libav} ffmpeg libjpeg-turbo-progs exif netpbm locales \
    gir1.2-gstreamer-1.0 python3-{gi,opencv,pil,scipy} "$@"
  "$source_dir/run" build --npp --configure-only "${cached_unity[@]}" -DROWFLOW_WERROR=ON \
    -DROWFLOW_CUB_ARCHITECTURES=87
}

# Call this before the first step. However the script then ends, it lists the steps' times.
begin_steps() {
  steps_dir=$(mktemp -d)
  trap end_steps EXIT
}

# step TITLE COMMAND...
step() {
  say "[$((SECONDS / 60)) min] $1"
  local shell=$BASHPID start=$SECONDS cpu
  cpu=$(cpu_seconds $shell)
  echo "$1" >"$steps_dir/running-$shell"
  "${@:2}"
  rm "$steps_dir/running-$shell"
  cpu=$(($(cpu_seconds $shell) - cpu))
  printf '%7s elapsed %7s CPU   %s\n' "$(minutes $((SECONDS - start)))" "$(minutes $cpu)" "$1" |
    tee -a "$steps_dir/times" >&2
}

# cpu_seconds PROCESS: the user and system time of its children that have ended.
cpu_seconds() { awk -v ticks="$(getconf CLK_TCK)" '{print int(($16 + $17) / ticks)}' "/proc/$1/stat"; }

minutes() { printf '%d:%02d' $(($1 / 60)) $(($1 % 60)); }

# start_background FUNCTION: for steps that no clock can fail. They run at the lowest priority, and
# so fill the time in which the others leave a core idle.
start_background() {
  set -m # A process group of its own, so that all of it can be stopped.
  {
    renice -n 19 -p $BASHPID >/dev/null
    "$1"
  } &>"$steps_dir/background.log" </dev/null &
  background=$!
  set +m
}

finish_background() {
  say "[$((SECONDS / 60)) min] Waiting for the steps in the background"
  local status=0
  wait "$background" || status=$?
  cat "$steps_dir/background.log"
  failed_process=$background
  background=
  ((status == 0)) || exit $status
  failed_process=
}

end_steps() {
  local status=$? running=$steps_dir/running-${failed_process:-$$} verdict=Passed
  [[ -z ${background:-} ]] || kill -- "-$background" 2>/dev/null || true
  ((status == 0)) || verdict=Failed
  [[ ! -e $running ]] || verdict="Failed in \"$(<"$running")\""
  if [[ -e $steps_dir/times ]]; then
    say "Each step's minutes. Some ran side by side, so only their CPU times add up"
    cat "$steps_dir/times" >&2
  fi
  say "$verdict after $(minutes $SECONDS)"
  rm -rf "$steps_dir"
}
