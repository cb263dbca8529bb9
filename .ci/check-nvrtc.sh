#!/usr/bin/env bash
# Has the NVRTC of each JetPack compile all of kernels/ for the boards' GPUs. It needs no GPU.
# Arguments such as 11.8:sm_72 or 11.8:sm_72:--arrays replace the usual targets; `oldest` is the
# first of those, and `others` the rest.
source "$(dirname "$0")/../scripts/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/nvidia.sh"

# The array functions take a quarter of the time, so each release and each GPU has them once.
targets=(11.8:sm_72 11.8:sm_87:--arrays 12.6:sm_72:--arrays 12.6:sm_87 13.0:sm_87 13.0:sm_110:--arrays)
case $* in
'') ;;
oldest) targets=("${targets[0]}") ;;
others) targets=("${targets[@]:1}") ;;
*) targets=("$@") ;;
esac
rowflow=$build_dir/bin/rowflow
downloads=$source_dir/build/nvidia # Shared by all build folders.

# FORMAT SIZE CHAIN. The first gets every kernel of a pass: aligned and general, for frames, CUDA
# arrays and row streams. Each costs a second or more, so the others rule some out: a transposition
# leaves only those for frames, and an odd width only the general one.
chains=(
  'gray8 64x48 crop(2, 0, 48, 48) | flip(horizontal) | invert'
  'gray8 48x64 transpose | copy | add(9) | gain(2) | gamma(2) | lut(curve.txt) | blur | sobel |
    threshold(40) | histogram | measure | profile(rows) | profile(columns, name=c)'
  'gray8 47x63 transpose | sharpen | emboss | outline | sobel_left | sobel_right | sobel_top |
    sobel_bottom | sobel(norm=l1, border=reflect)'
  'gray8 47x63 transpose | median | erode | dilate(border=blank) | open(1) | close(1) | focus'
  'gray8 47x63 transpose | gaussian(9) | convolve([1 2 0 -1 3 1 2 0 1; 0 1 1 2 -3 1 0 2 1; 3 0 1 1 2 0 1 -1 2])'
  'gray8 47x63 transpose | bilateral(3) | median(7) | erode(7, shape=disc) | box(33) | convert(y444) |
    dilate(33, blank)'
  'grayf32 47x63 rotate(90) | bilateral(3) | gamma(2) | sobel | box(1) | histogram'
  'gray16 47x63 transpose | debayer(rggb, bits=12, method=malvar) | white_balance([2 1 2]) |
    white_balance(auto) | color_matrix([2 0 0; 0 1 0; 0 1 1]) | gray'
  'rgba 47x63 transpose | resize(31, 9, method=nearest) | convert(bgra)'
  'gray8 47x63 transpose | resize(31, 9, method=area) | convert(uyvy, range=full) |
    undistort(camera.yaml, made_for=frame) | threshold(9)'
  'rgb 47x63 transpose | gray | resize(31, 9)'
  'nv12 47x63 transpose | remap(map.npy) | threshold(9)'
  'rgb 47x63 transpose | convert(nv12, matrix=bt709) | resize(31, 9, fit=letterbox) | tensor(type=f16)'
  'gray16 47x63 transpose | motion | clahe | autolevel | palette(jet) | pixelate(4)'
  'nv12 47x63 transpose | flatfield(line.pgm) | custom(unsharp.cu) | custom(bilateral.cu) |
    equalize | otsu | canny(1, 2)'
  'gray16 47x63 unpack(mipi10) | holes | histogram | measure | median | transpose | resize(31, 9) |
    undistort(camera.yaml, made_for=frame)'
  'gray16 47x63 transpose | flip(vertical) | debayer(rggb, bits=10) | lut(lift.cube) | convert(i420_10le)'
  'p010 47x63 transpose | gain(2) | gaussian(7) | invert | convert(yuy2) | gain(2) |
    box(7, border=blank)'
  "nv12 47x63 s = transpose | measure; r = s | flip(vertical); s | blend(r) | denoise | gray |
    expr('v[1, 1] / (r[0, 3] + 1) + s.mean * x + round(sqrt(y) / k) + (v < k)', k=2)"
  'rgb 47x63 transpose | inrange([1 2 3], [4 5 6])'
)

# The files that the chains name.
write_inputs() {
  seq 255 -1 0 >curve.txt
  { echo LUT_3D_SIZE 2 && printf '%s\n' {0,1}' '{0,1}' '{0,1}; } >lift.cube
  grep -v '^image_' "$source_dir/docs/recipes/camera.yaml" >camera.yaml
  # Its one pixel comes from far away, so it is stored in another way than the lens's map.
  printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' \
    "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 1, 2), }" >map.npy
  head -c 8 /dev/zero >>map.npy
  { echo P2 63 1 255 && seq 63; } >line.pgm
  cp "$source_dir"/apps/examples/custom/{unsharp,bilateral}.cu .
  sed -i 's/float strength = 1/&, int a = 0, int b = 0, int c = 0, int d = 0/' unsharp.cu
}

words() { grep -aohE '\w+' "$@" | sort -u; }

# Each name that the SDK can write into a kernel's text must be in one. A file holds that text,
# and then its cubin.
# require_every_template FOLDER [--arrays]
require_every_template() {
  local templates missing skipped=()
  [[ -n $2 ]] || skipped=(--exclude-dir=arrays)
  templates=$(grep -rhoE "${skipped[@]}" '"[A-Z][a-z]\w*["<]' "$source_dir"/sdk/src/backends/cuda |
    words | comm -12 - <(words -r "$source_dir/kernels"))
  [[ -n $templates ]] || fail "found no names of templates in the SDK"
  missing=$(comm -23 - <(sed -Es '/^\x7fELF/,$d; s/\bFormula[0-9]+/Formula/' "$1"/* | words) \
    <<<"$templates"$'\nserve_rows' | xargs)
  [[ -z $missing ]] || fail "add chains to $0 that use these: $missing"
}

check_target() {
  local release architecture arrays library entry format size chain
  IFS=: read -r release architecture arrays <<<"$1"
  library=("$downloads/nvrtc-$release"/lib/libnvrtc.so.*)
  for entry in "${chains[@]}"; do
    read -r format size chain <<<"${entry//$'\n'/}"
    ROWFLOW_NVRTC=${library[0]} "$rowflow" compile "$chain" --format "$format" --size "$size" \
      --arch "$architecture" ${arrays:+"$arrays"} -o "$1" >/dev/null ||
      fail "NVRTC $release fails for $architecture on: $entry"
  done
  require_every_template "$1" "$arrays"
  say "NVRTC $release compiles $(find "$1" -type f | wc -l) kernels for $architecture"
}

[[ -x $rowflow ]] || fail "there is no $rowflow; './run build' makes it"
export LC_ALL=C
for target in "${targets[@]}"; do
  release=${target%%:*}
  fetch_nvrtc "$downloads/nvrtc-$release" "$release"
  [[ -d $downloads/nvrtc-$release ]] || fail "NVRTC $release could not be fetched"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
write_inputs

# Side by side, because most chains have too few kernels to keep two cores busy.
jobs=()
for target in "${targets[@]}"; do
  check_target "$target" &
  jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do
  wait "$job" || status=1
done
exit "$status"
