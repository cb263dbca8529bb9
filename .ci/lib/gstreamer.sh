# shellcheck shell=bash disable=SC2154 # common.sh sets source_dir.
# Other releases of GStreamer than the distribution's, from conda-forge.

need_micromamba() {
  command -v micromamba >/dev/null || fail "other releases of GStreamer need micromamba; install it"
}

# fetch_gstreamer RELEASE: sets `prefix` to 1.20, 1.24 or the like, or to the `newest`, and
# `in_gstreamer` to a command that runs another with that release alone.
fetch_gstreamer() {
  local packages=(gstreamer gst-plugins-base)
  [[ $1 == 1.20 ]] || packages+=(gst-plugins-bad) # For GstAnalytics, which is new in 1.24.
  [[ $1 == newest ]] || packages=("${packages[@]/%/=$1}")

  prefix=$source_dir/build/floor/gstreamer-$1
  if ! grep -qsxF "${packages[*]}" "$prefix/complete"; then
    need_micromamba
    say "Fetching ${packages[*]}"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${packages[@]}" >/dev/null
    # Tests crop and turn frames. conda-forge may lack gst-plugins-good of the very same release, and
    # a later GStreamer loads the distribution's.
    [[ $1 == 1.20 ]] || ln -s -t "$prefix/lib/gstreamer-1.0" \
      "$(pkg-config --variable=pluginsdir gstreamer-1.0)"/libgstvideo{box,crop,filter}.so
    echo "${packages[*]}" >"$prefix/complete"
  fi

  in_gstreamer=(env LD_LIBRARY_PATH="$prefix/lib" GST_PLUGIN_SYSTEM_PATH="$prefix/lib/gstreamer-1.0")
  "${in_gstreamer[@]}" "$prefix/bin/gst-launch-1.0" --version | grep "^GStreamer ${1#newest}" ||
    fail "$prefix does not hold GStreamer $1"
}
