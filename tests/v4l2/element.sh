# shellcheck shell=dash
# Runs each case of the element in a process of its own, and fails if any of them does.
set -eu

status=0
for device in single-planar multi-planar; do
  for format in YUY2 NV12 I420 GRAY8 RGB BGRx; do
    for io_mode in mmap userptr dmabuf; do
      # The first writes an image. The second passes the source's buffers on.
      for chain in blur histogram; do
        if timeout 120 check $device $io_mode $format $chain >/tmp/log 2>&1; then
          echo "ok     $device $io_mode $format $chain"
        else
          echo "FAILED $device $io_mode $format $chain"
          cat /tmp/log
          status=1
        fi
      done
    done
  done
done
exit $status
