#!/usr/bin/env bash
# other_decoders.sh ROWFLOW: each picture in ROWFLOW_TEST_IMAGES loads with the very samples that
# djpeg and netpbm's tools give.
set -euo pipefail
shopt -s nullglob nocaseglob

skip() {
  echo "SKIPPED: $1"
  exit 77
}
rowflow=$1
pictures=("${ROWFLOW_TEST_IMAGES:-/none}"/*.{jpg,jpeg,png,pgm,ppm})
((${#pictures[@]} > 0)) || skip "ROWFLOW_TEST_IMAGES does not name a folder of pictures"
hash djpeg exif pngtopam || skip "this needs libjpeg-turbo-progs, exif and netpbm"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# pamflip's steps for the EXIF orientation of a JPEG.
turn_of() {
  case $(LC_ALL=C exif --ifd=0 --tag=Orientation --machine-readable "$1" 2>/dev/null) in
  Top-right) echo -leftright ;;
  Bottom-right) echo -rotate180 ;;
  Bottom-left) echo -topbottom ;;
  Left-top) echo -transpose ;;
  Right-top) echo -cw ;;
  Right-bottom) echo -xform=transpose,leftright,topbottom ;;
  Left-bottom) echo -ccw ;;
  *) echo -null ;;
  esac
}

decode() {
  case ${1,,} in
  *.jpg | *.jpeg) djpeg -pnm "$1" | pamflip "$(turn_of "$1")" ;;
  *.png) pngtopam -quiet "$1" ;;
  *) cat "$1" ;;
  esac
}

# As colour with 8 or 16 bits, so that equal samples are equal bytes.
normalise() {
  local maxval
  maxval=$(pamfile -machine "$1" | awk '{print $(NF - 1)}')
  pamdepth -quiet $((maxval > 255 ? 65535 : 255)) "$1" | ppmtoppm >"$1.ppm"
}

# same_samples PICTURE COMMAND...: the command reads the picture as it reads Rowflow's copy.
same_samples() {
  "${@:2}" "$1" >"$work/theirs"
  "${@:2}" "$work/copy.png" >"$work/ours"
  normalise "$work/theirs"
  normalise "$work/ours"
  cmp -s "$work"/{theirs,ours}.ppm || wrong+=("$1")
}

wrong=()
for picture in "${pictures[@]}"; do
  "$rowflow" run copy "$picture" -o "$work/copy.png" --backend reference >/dev/null
  same_samples "$picture" decode
  [[ ${picture,,} != *.png ]] || same_samples "$picture" pngtopam -quiet -alpha
done
echo "${#wrong[@]} of ${#pictures[@]} pictures differ: ${wrong[*]}"
((${#wrong[@]} == 0))
