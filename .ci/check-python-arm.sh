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
    gstreamer1.0-plugins-base libtbb2 libexif12 libpugixml1v5 libminizip1 libunwind-13
  mv "$root.partial" "$root"
fi

cmake --build "$folder" --target rowflow-test-binding --parallel "$(build_jobs)" >&2

# Debian's libunwind for Arm handles no exceptions, so LLVM's is the second unwinder.
export ROWFLOW_TEST_UNWINDER=$root/usr/lib/llvm-13/lib/libunwind.so.1

# Nothing has run update-alternatives or ldconfig in that root. Emulated programs cannot start one
# another, so GStreamer has to scan its plugins itself.
GST_REGISTRY_FORK=no GST_PLUGIN_SYSTEM_PATH=$root$libraries/gstreamer-1.0 \
  python3 "$source_dir/tests/python/load_order_test.py" \
  "$folder/lib/gstreamer-1.0" "$folder/lib/librowflow-test-binding.so" \
  qemu-aarch64 -cpu cortex-a57 -L "$root" \
  -E LD_LIBRARY_PATH="$root$libraries/blas:$root$libraries/lapack" "$root/usr/bin/python3" -I
