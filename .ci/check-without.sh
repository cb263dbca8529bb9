#!/usr/bin/env bash
# Builds as on a machine with no CUDA headers, and then as on one with no GStreamer either.
source "$(dirname "$0")/../scripts/lib/common.sh"
source "$source_dir/scripts/lib/checks.sh"
source "$source_dir/.ci/lib/main-job.sh"

need_packages ccache
enter_scratch_folder

# With the options of CI's own build, all that does not depend on CUDA is already in the cache.
export CCACHE_BASEDIR=$work/out

# build_saying TEXT CMAKE_OPTION...
build_saying() {
  cmake -S "$source_dir" -B out -G Ninja "${@:2}" >configure.log
  grep -F "$1" configure.log || fail "CMake did not say: $1"
  cmake --build out --parallel "$(nproc)" >&2
}

# Every search for a header looks in a copy of the system's that has none of CUDA's.
mkdir -p root/usr
cp -rs /usr/include root/usr
rm -f root/usr/include/{cuda,nvrtc}.h
build_saying 'CPU-only build, because cuda.h and nvrtc.h were not found' \
  -DCMAKE_FIND_ROOT_PATH="$work/root" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY \
  "${cached_unity[@]}" -DROWFLOW_WERROR=ON -DROWFLOW_TESTS=OFF
check_command out/bin/rowflow
GST_PLUGIN_PATH=$work/out/lib/gstreamer-1.0 check_element gst-launch-1.0
out/bin/rowflow-bench --filter 'invert gray8' --size 320x240

mkdir packages
cp -t packages "$(pkg-config --variable=pcfiledir cairo)"/*.pc /usr/share/pkgconfig/*.pc
rm packages/gst*.pc
rm -r out/bin out/lib/gstreamer-1.0
PKG_CONFIG_LIBDIR=$work/packages build_saying 'no GStreamer element' -U '*GSTREAMER*'
check_command out/bin/rowflow
[[ ! -e out/lib/gstreamer-1.0 ]] || fail "the element was built with no GStreamer"
