#!/usr/bin/env bash
# Builds, then packs the programs, the plugin and the tests with GStreamer and the libraries they
# need, for a GPU host that has no packages. Arguments go to build.sh.
source "$(dirname "$0")/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/runtime.sh"
shopt -s extglob

"$source_dir/scripts/build.sh" "$@"
need_packages xz-utils gstreamer1.0-plugins-bad # nvcodec has cudaupload and cudadownload.

archive=$build_dir/rowflow-bundle.tar.xz
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/rowflow-bundle
mkdir -p "$root"/runtime/{bin,lib,plugins}

say "Packing $archive"
cp "$source_dir"/scripts/bundle/* "$root"
cp -a "$build_dir"/{bin,lib} "$root"
find "$root"/{bin,lib} -type f -exec strip --strip-unneeded {} +
if [[ -n ${ROWFLOW_TEST_IMAGES:-} ]]; then
  cp -rL "$ROWFLOW_TEST_IMAGES" "$root/images"
fi

# The last pattern is videoconvertscale since GStreamer 1.22, and two plugins before.
cp -t "$root/runtime/plugins" "$(pkg-config --variable=pluginsdir gstreamer-1.0)"/libgst{app,\
compositor,coreelements,coretracers,deinterlace,imagefreeze,jpeg,multifile,nvcodec,png,rawparse,rtp,\
typefindfunctions,udp,videobox,videocrop,videofilter,videorate,videotestsrc,video+(convert|scale)}.so
cp "$(command -v gst-launch-1.0)" "$(command -v gst-inspect-1.0)" "$root/runtime/bin"

# The C and C++ runtimes stay the host's own. So do NVIDIA's libraries, which nothing links to.
host_owned='/(ld-linux[^/]*|lib(c|m|mvec|dl|rt|pthread|resolv|stdc\+\+|gcc_s))\.so'
libraries_needed "$root" "$root"/{bin,lib,runtime} |
  grep -Ev "$host_owned" | xargs -d '\n' cp -L -t "$root/runtime/lib"

# One archive in two xz streams. The test programs repeat the SDK and Catch2, which a dictionary that
# spans several programs stores about once. The filter for x86 code would hide those repeats, but
# suits the other libraries. `head` drops the mark that would end the archive after its first part.
pack() { tar -C "$stage" --sort=name --blocking-factor=1 -c "$@"; }
pack rowflow-bundle/runtime | xz --x86 --lzma2=preset=6 >"$stage/runtime.xz" &
runtime=$!
pack --exclude=rowflow-bundle/runtime rowflow-bundle | head -c -1024 |
  xz --lzma2=preset=4,dict=32MiB >"$stage/own.xz"
wait $runtime
cat "$stage"/{own,runtime}.xz >"$archive"
du -h "$archive"
say "On the host: tar -xf ${archive##*/} && rowflow-bundle/run help"
