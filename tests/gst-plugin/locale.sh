#!/usr/bin/env bash
# gst-launch-1.0 takes on the user's locale. With a decimal comma, numbers in a chain and in the
# files that it names still give the same bytes.
source "$(dirname "$0")/../../scripts/lib/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
if ! localedef --inputfile=de_DE --charmap=ISO-8859-1 ./de_DE; then
  echo "SKIPPED: this needs the locales package"
  exit 77
fi
export LOCPATH=$work GST_PLUGIN_PATH=$build_dir/lib/gstreamer-1.0 GST_REGISTRY=$build_dir/registry.bin
[[ $(LC_ALL=de_DE locale decimal_point) == , ]]

cp "$source_dir/docs/recipes/camera.yaml" .
LC_ALL=C seq -f %.2f 0.25 0.99 253 >curve.txt
for locale in C de_DE; do
  LC_ALL=$locale gst-launch-1.0 --quiet videotestsrc num-buffers=1 ! \
    video/x-raw,format=RGB,width=640,height=360 ! rowflow backend=cpu \
    chain='undistort(camera.yaml) | gain(0.75, 9.5) | lut(curve.txt) | gamma(2.2)' ! \
    filesink location=$locale.rgb
done
[[ -s C.rgb ]]
cmp C.rgb de_DE.rgb
