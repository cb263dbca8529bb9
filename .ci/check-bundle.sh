#!/usr/bin/env bash
# Makes the bundle, and uses it from another folder with an empty environment.
source "$(dirname "$0")/../scripts/lib/common.sh"

"$source_dir/run" bundle
archive=$build_dir/rowflow-bundle.tar.xz
(($(stat -c %s "$archive") <= 30 << 20)) || fail "the bundle is larger than 30 MiB"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -C "$work" -xf "$archive"
bundle() { env -i PATH=/usr/bin:/bin "$work/rowflow-bundle/run" "$@"; }

bundle exec gst-launch-1.0 --quiet videotestsrc num-buffers=1 ! rowflow chain=sobel ! \
  videoconvert ! jpegenc ! filesink location="$work/edges.jpg"
for element in compositor deinterlace videobox videoflip; do
  bundle exec gst-inspect-1.0 --exists $element || fail "the bundle lacks $element, which tests use"
done
bundle exec rowflow run blur "$work/edges.jpg" -o "$work/blurred.png"
bundle bench --filter 'invert gray8'
bundle test 'percentiles are by nearest rank'
if bundle test 'no such case' >/dev/null; then
  fail "the bundle's tests pass when none has run"
fi
