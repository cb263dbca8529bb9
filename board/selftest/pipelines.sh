# shellcheck shell=bash disable=SC2154 # selftest.sh sets work, prefix and backend.
# The steps that run the element in gst-launch-1.0, and compare its bytes with the reference's.

# The element of this prefix, with a registry that holds no stale verdict on any plugin.
for plugin in "$prefix"/lib{,64,/*-linux-gnu}/gstreamer-1.0/libgstrowflow.so; do
  if [[ -e $plugin ]]; then
    export GST_PLUGIN_PATH=${plugin%/*}${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH}
    has_element=true
  fi
done
export GST_REGISTRY=$work/registry.bin

chain='chain=flip(horizontal) | blur' # It moves every byte of every plane.
frames=12                             # More than a pool holds, so that surfaces come round again.
nvmm='video/x-raw(memory:NVMM)'
# The test picture. Above 576 rows GStreamer assumes BT.709, and NVIDIA's elements still BT.601.
format=NV12 width=1280 height=720

# launch FILE ELEMENT...: saves what the elements give, in whichever format they agree on.
launch() {
  timeout --kill-after 5 300 gst-launch-1.0 --quiet --no-fault "${@:2}" ! \
    capsfilter caps=video/x-raw ! filesink location="$work/$1" || {
    echo "Exit status $? of: ${*:2}"
    return 1
  }
}

# play FILE ELEMENT...: saves what the elements make of a moving test picture.
play() {
  launch "$1" videotestsrc num-buffers=$frames horizontal-speed=7 ! \
    "video/x-raw,format=$format,width=$width,height=$height" ! "${@:2}" || return
  (($(stat -c %s "$work/$1") >= frames * width * height)) || {
    echo "Not $frames frames from: ${*:2}"
    return 1
  }
}

# It is made once for each picture.
make_reference() {
  reference=reference-$format-$height.raw
  [[ -e $work/$reference ]] ||
    { play result.raw rowflow backend=reference "$chain" && mv "$work"/{result.raw,"$reference"}; }
}

gives_reference() {
  make_reference && play result.raw "$@" &&
    { cmp "$work"/{result.raw,"$reference"} || ! echo "Wrong bytes in $format from: $*"; }
}

# These two give the step's verdict if it cannot run.
can_play() {
  ${has_element:-false} || verdict "not run" "the element is not installed" || return
  command -v gst-launch-1.0 >/dev/null || verdict "not run" "no gst-launch-1.0" || return
  make_reference || verdict failed "even with the reference back end"
}

can_play_nvmm() {
  # Not --exists, which also wants the plugin's version to be GStreamer's.
  gst-inspect-1.0 nvvidconv >/dev/null 2>&1 ||
    verdict "not run" "no nvvidconv (a Jetson has it in nvidia-l4t-gstreamer)" || return
  can_play
}

check_system_pipeline() {
  can_play || return
  gives_reference rowflow backend="$backend" "$chain" || verdict failed "on $backend" || return
  verdict passed "$frames frames on $backend equal the reference"
}

# reads_surfaces IS_BLOCK_LINEAR [ELEMENT...]: NVIDIA's surfaces go in, and those elements follow.
reads_surfaces() {
  gives_reference nvvidconv "bl-output=$1" ! "$nvmm,format=${label:-$format}" ! \
    rowflow backend="$backend" "$chain" "${@:2}"
}

# trades_surfaces IS_BLOCK_LINEAR: first NVIDIA's surfaces in, then the element's own out too.
trades_surfaces() {
  reads_surfaces "$1" && reads_surfaces "$1" ! "$nvmm" ! nvvidconv ! "video/x-raw,format=$format"
}

# check_nvmm_pipeline IS_BLOCK_LINEAR
check_nvmm_pipeline() {
  can_play_nvmm || return
  if trades_surfaces "$1"; then
    verdict passed "$frames frames on $backend equal the reference"
  elif gives_reference nvvidconv "bl-output=$1" ! "$nvmm,format=$format" ! nvvidconv ! \
    "video/x-raw,format=$format" ! rowflow backend=reference "$chain"; then
    verdict failed "on $backend, though nvvidconv alone keeps every byte"
  else
    verdict failed "nvvidconv alone fails too, or changes bytes"
  fi
}

# mixes ELEMENT...: each branch of a tee goes through those, and blending the two changes nothing.
mixes() {
  gives_reference tee name=t ! "$@" ! m.sink_right t. ! "$@" ! rowflowmix name=m backend="$backend" \
    'chain=r = input(right) | flip(horizontal); flip(horizontal) | blend(r) | blur'
}

check_mix() {
  can_play || return
  mixes queue || verdict failed "in system memory, on $backend" || return
  if gst-inspect-1.0 nvvidconv >/dev/null 2>&1; then
    mixes queue ! nvvidconv bl-output=false ! "$nvmm,format=$format" ||
      verdict failed "in NVMM, on $backend" || return
    verdict passed "in system memory and NVMM, on $backend"
  else
    verdict passed "in system memory, on $backend"
  fi
}

# The first nvvidconv stands for a camera. The second chooses among what the element offers.
check_unnamed_format() {
  can_play_nvmm || return
  gives_reference nvvidconv ! "$nvmm,format=$format" ! nvvidconv ! rowflow backend="$backend" "$chain" ||
    verdict failed "the frames are not the reference's $format" || return
  verdict passed "it stays $format on $backend"
}

# stays_green ELEMENT...: they get BT.601 surfaces under caps that do not say so, as from a CSI camera,
# and give RGBA. The wrong matrix makes green 216.
stays_green() {
  launch result.raw videotestsrc num-buffers=1 pattern=green ! \
    "video/x-raw,format=NV12,width=$width,height=$height,colorimetry=bt601" ! \
    nvvidconv bl-output=false ! "$nvmm,format=NV12" ! "$@" || return
  od --address-radix=n --format=u1 --width=4 "$work/result.raw" |
    awk -v elements="$*" 'NF == 4 {seen = 1}
      NF == 4 && ($1 > 16 || $2 < 239 || $3 > 16) {wrong = $1 ", " $2 ", " $3; exit}
      END {if (wrong || !seen) {print "Green is " (wrong ? wrong : "missing") " from: " elements; exit 1}}'
}

check_colour() {
  can_play_nvmm || return
  stays_green rowflow backend="$backend" 'chain=convert(rgba)' ||
    verdict failed "the element misreads NVIDIA's surfaces" || return
  stays_green rowflow backend="$backend" "$chain" ! "$nvmm" ! nvvidconv ! video/x-raw,format=RGBA ||
    verdict failed "nvvidconv misreads the element's surfaces" || return
  verdict passed "green stays green on $backend"
}

# formats_of ELEMENT CAPS: the formats that are in every list of its pads under a line with CAPS.
formats_of() {
  GST_INSPECT_NO_COLORS=1 gst-inspect-1.0 "$1" | awk -v caps="$2" '
    $1 == "format:" && index(above, caps) {
      ++lists
      gsub(/\(string\)|[{},]/, " ")
      for (i = 2; i <= NF; ++i) ++count[$i]
    }
    {above = $0}
    END {for (name in count) if (count[name] == lists) print name}' | sort
}

# The element lists formats that only later JetPacks have, and gives only those of this one.
offered_formats() {
  local name
  for name in $(formats_of rowflow "$nvmm"); do
    if launch result.raw fakesrc num-buffers=0 ! rowflow backend="$backend" ! \
      "$nvmm,format=$name" ! rowflow backend="$backend" >/dev/null 2>&1; then
      echo "$name"
    fi
  done
}

# Each goes between two of our elements, and to and from nvvidconv if that has it.
check_nvmm_formats() {
  can_play_nvmm || return
  # Not every format has a surface for BT.709, and one that is converted has other bytes.
  local label format width=640 height=480 offered shared in_surfaces tried=0 failed=()
  mapfile -t offered < <(offered_formats)
  ((${#offered[@]} > 0)) || verdict failed "the element offers no NVMM" || return
  shared=$(formats_of nvvidconv video/x-raw)
  in_surfaces=$(formats_of nvvidconv "$nvmm")
  for label in "${offered[@]}"; do
    format=${label/I420_10LE/P010_10LE} # A surface holds P010 under either name.
    if ! gives_reference rowflow backend="$backend" chain=copy ! "$nvmm,format=$label" ! \
      rowflow backend="$backend" "$chain"; then
      failed+=("$label")
    elif grep -qx "$label" <<<"$shared"; then
      ((++tried))
      trades_surfaces false || failed+=("$label")
    elif grep -qx "$label" <<<"$in_surfaces"; then # It gives no 10 bits in system memory.
      ((++tried))
      reads_surfaces false || failed+=("$label")
    fi
    rm -f "$work/$reference"
  done
  ((${#failed[@]} == 0)) || verdict failed "on $backend: ${failed[*]}" || return
  verdict passed "${#offered[@]} on $backend, $tried of them with nvvidconv"
}
