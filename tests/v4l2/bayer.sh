# shellcheck shell=dash
# shellcheck disable=SC2317 # The loop at the end calls the functions.
# The Bayer example must develop vivid's 75% colour bars. Fails if any case does.
set -eu

# The R, G and B of a pixel of /tmp/bars.ppm, which has 8 bits.
pixel() {
  tail -c $((3 * (width * height - $2 * width - $1))) /tmp/bars.ppm | od -An -tu1 -N3 | xargs
}

# develops WIDTH PITCH SHIFT LEVEL: a lit channel of each bar has that level.
develops() {
  local bar=0 lit wanted found
  width=$1 height=240
  rm -f /tmp/bars.ppm
  timeout 120 bayer /dev/single-planar --width "$width" --height "$height" --frames 9 --shift "$3" \
    --then 'convert(rgb)' -o /tmp/bars.ppm >/tmp/log 2>&1 || return 1
  grep -q "^9 frames of ${width}x$height [rgb]*, $2 bytes a row, .* with 0 frame copies" /tmp/log ||
    return 1
  for lit in '1 1 1' '1 1 0' '0 1 1' '0 1 0' '1 0 1' '1 0 0' '0 0 1' '0 0 0'; do
    wanted=$(echo "$lit" | sed "s/1/$4/g")
    # Near the bottom, where a wrong pitch has drifted furthest, and below vivid's text.
    found=$(pixel $(((2 * bar + 1) * width / 16)) $((height - 4)))
    echo "bar $bar is $found, and must be $wanted" >>/tmp/log
    [ "$found" = "$wanted" ] || return 1
    bar=$((bar + 1))
  done
}

refuses_several_planes() {
  ! bayer /dev/multi-planar >/tmp/log 2>&1 && grep -q single-planar /tmp/log
}

status=0
for case in 'develops 640 1280 0 191' 'develops 600 1216 0 191' 'develops 640 1280 2 48' \
  refuses_several_planes; do
  if $case; then
    echo "ok     bayer $case"
  else
    echo "FAILED bayer $case"
    cat /tmp/log
    status=1
  fi
done
exit $status
