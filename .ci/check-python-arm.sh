#!/usr/bin/env bash
# Runs tests/python in an Arm Python under QEMU, with the plugin that `./run cross jetpack5` built.
source "$(dirname "$0")/../scripts/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/debian.sh"

folder=$build_dir/cross/jetpack5
root=$folder/python
libraries=/usr/lib/aarch64-linux-gnu

need_packages qemu-user python3
if [[ ! -d $root ]]; then
  rm -rf "$root.partial"
  # The release of the sysroot. Each of these modules is C++, or loads a library that is.
  unpack_debian "$root.partial" bullseye arm64 python3-{gi,opencv,pil,scipy} gir1.2-gstreamer-1.0 \
    gstreamer1.0-plugins-base libtbb2 libexif12
  mv "$root.partial" "$root"
fi
