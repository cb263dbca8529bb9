#!/usr/bin/env bash
# sysroot.sh TARGET FOLDER [BOARD_ROOT]
# Makes a sysroot from Debian's packages, or from a board's root file system, which is only read.
source "$(dirname "$0")/../lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/debian.sh"
source "$source_dir/scripts/lib/nvidia.sh"

(($# >= 2)) || fail "usage: sysroot.sh TARGET FOLDER [BOARD_ROOT]"
target=$1
sysroot=$(realpath -m "$2")
board_root=${3:-}
draft=$sysroot.partial
libraries=$draft/usr/lib/aarch64-linux-gnu

# The newest Debian whose glibc is no newer than the target's.
case $target in
jetpack5) suite=bullseye gcc=9 cuda=11 ;;
jetpack6) suite=bullseye gcc=10 cuda=12 ;;
jetpack7 | aarch64) suite=bookworm gcc=12 cuda=13 ;;
*) fail "there is no target \"$target\"; there are jetpack5, jetpack6, jetpack7 and aarch64" ;;
esac
[[ ! -e $sysroot ]] || fail "$sysroot exists; remove it first"

from_debian() {
  unpack_debian "$draft" $suite arm64 libc6-dev libstdc++-$gcc-dev libjpeg62-turbo-dev libpng-dev \
    libexif-dev libtbb-dev libyaml-cpp-dev libpugixml-dev libcairo2-dev nlohmann-json3-dev libegl-dev \
    libtiff-dev libstb-dev libminizip-dev zlib1g-dev libgstreamer-plugins-base1.0-dev gstreamer1.0-{tools,plugins-base,plugins-good}
  # Ubuntu has other sonames for these, so the linker is left only their static libraries.
  rm "$libraries"/lib{jpeg,yaml-cpp}.so
  # Debian 12's, as pinned as a release: CMake then has nothing to fetch.
  unpack_debian_sources "$draft/usr/src" bookworm highway cli11 catch2
}

from_board() {
  local header
  for header in stdio.h jpeglib.h png.h libexif/exif-data.h tbb/task_arena.h yaml-cpp/yaml.h \
    stb/stb_image.h aarch64-linux-gnu/tiffio.h \
    pugixml.hpp minizip/unzip.h zlib.h cairo/cairo.h nlohmann/json.hpp gstreamer-1.0/gst/video/video.h; do
    [[ -e $board_root/usr/include/$header ]] ||
      fail "$board_root has no usr/include/$header. On the board, install g++ libjpeg-dev" \
        "libpng-dev libexif-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev libegl-dev" \
        "libtiff-dev libstb-dev libpugixml-dev libminizip-dev zlib1g-dev libcairo2-dev libgstreamer-plugins-base1.0-dev"
  done
  say "Copying from $board_root"
  mkdir -p "$draft"
  # The cross compiler takes its start files from lib/gcc, and would run the board's programs there.
  tar -C "$board_root" -c --ignore-failed-read --exclude=lib/{firmware,modules,python*} \
    --exclude=lib/gcc/*/*/{cc1*,collect2,lto*,liblto_plugin*} \
    lib usr/{include,lib,share/{cmake,pkgconfig},bin/gst-launch-1.0} var/lib/dpkg/info \
    usr/share/doc/{nlohmann-json3,libcli11,libstb}-dev |
    tar -C "$draft" -x
}

rm -rf "$draft"
if [[ -n $board_root ]]; then
  from_board
else
  from_debian
fi

# An absolute link would lead out of the sysroot, to the host's library or to none.
find "$draft" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
  ln -sfnr "$draft$(readlink "$link")" "$link"
done

# CUDA's headers are the same for every processor, and its libraries are loaded at run time.
toolkit=$source_dir/build/nvidia/cuda-$cuda
fetch_cuda "$toolkit" $cuda
[[ -d $toolkit ]] || fail "the packages would have no CUDA back end without CUDA's headers"
mkdir -p "$draft/usr/local/cuda"
cp -r "$toolkit/include" "$draft/usr/local/cuda"

mv "$draft" "$sysroot"
