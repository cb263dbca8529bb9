#!/usr/bin/env bash
# What the Debian packages recommend.
source "$(dirname "$0")/harness.sh"

# field NAME: a setting that this build gives cpack.
field() { sed -En "s/^set\(CPACK_DEBIAN_$1 \"(.*)\"\)$/\1/p" "$build_dir/CPackConfig.cmake"; }

case_recommends_what_the_sample_pipelines_need() {
  local element file package recommended checked=0
  recommended=$(field PLUGIN_PACKAGE_RECOMMENDS)
  # The first word of each link. Caps, our element and NVIDIA's have no file of the distribution's.
  for element in $(sed '/^#/d' "$source_dir"/board/service/*.pipeline | tr '!' '\n' |
    awk '{print $1}' | grep -x '[a-z0-9]*' | grep -v '^nv\|^rowflow$' | sort -u); do
    file=$(gst-inspect-1.0 "$element" | awk '$1 == "Filename" {print $2}') ||
      fail "$element is not installed"
    package=$(dpkg-query --search "*/gstreamer-1.0/${file##*/}" | sed -n '1s/:.*//p')
    [[ ", $recommended, " == *", $package, "* ]] || fail "$element needs $package"
    ((++checked))
  done
  ((checked > 0)) || fail "the pipelines have no elements"
}

case_names_releases_of_nvrtc() {
  local suggested name='cuda-nvrtc-[0-9]+-[0-9]+'
  suggested=$(field RUNTIME_PACKAGE_SUGGESTS)
  [[ $suggested =~ ^$name( \| $name)*$ ]] || fail "the libraries suggest \"$suggested\""
}

"case_$1"
