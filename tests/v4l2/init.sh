#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process. If it fails, the kernel panics and QEMU exits.
set -eu

/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys

# Each device has an HDMI input with a scaler, because the webcam input has only a few sizes, all
# with aligned rows.
for module in /modules/*; do
  case $module in
  *-vivid.ko*)
    insmod "$module" n_devs=2 multiplanar=1,2 node_types=1,1 num_inputs=1,1 input_types=3,3 \
      ccs_cap_mode=4,4
    ;;
  *) insmod "$module" ;;
  esac
done
ln -s video0 /dev/single-planar
ln -s video1 /dev/multi-planar

export LD_LIBRARY_PATH=/lib GST_PLUGIN_SYSTEM_PATH=/lib/gstreamer-1.0
export GST_REGISTRY=/tmp/registry.bin GST_REGISTRY_FORK=no GST_DEBUG_NO_COLOR=1
passed=true
for suite in /suites/*; do
  sh "$suite" || passed=false
done
if $passed; then
  echo "All cases passed"
fi
poweroff -f
