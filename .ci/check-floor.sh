#!/usr/bin/env bash
# Builds the examples outside the checkout with JetPack 5's gcc 9 and CMake 3.16, with all of Rowflow
# fetched from this repository's last commit. Then runs that plugin in later JetPacks' GStreamer.
source "$(dirname "$0")/../scripts/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/debian.sh"
source "$source_dir/.ci/lib/gstreamer.sh"
source "$source_dir/.ci/lib/main-job.sh"

tools=$source_dir/build/floor

if [[ ! -d $tools/gcc ]]; then
  rm -rf "$tools/debian"
  unpack_debian "$tools/debian" bullseye amd64 g++-9
  # Only the compiler and its own C++ headers: the libraries are this machine's.
  mkdir -p "$tools/gcc.partial"
  (cd "$tools/debian" && cp -a --parents usr/bin/*g{cc,++}-9 usr/lib/gcc/*/9 \
    usr/include/{,*/}c++/9 "$tools/gcc.partial")
  ln -sf "$(realpath "$(c++ -print-file-name=libstdc++.so)")" \
    "$tools"/gcc.partial/usr/lib/gcc/*/9/libstdc++.so
  rm -r "$tools/debian"
  mv "$tools/gcc.partial" "$tools/gcc"
fi
if [[ ! -d $tools/cmake ]]; then
  need_packages python3-pip
  python3 -m pip install --quiet --disable-pip-version-check --target "$tools/cmake" 'cmake==3.16.*'
fi
cmake=$tools/cmake/cmake/data/bin/cmake

enter_scratch_folder
cp -r "$source_dir/apps/examples" .
CC=$tools/gcc/usr/bin/gcc-9 CXX=$tools/gcc/usr/bin/g++-9 "$cmake" -S examples -B out -G Ninja \
  -DROWFLOW_GIT_URL="file://$source_dir" -DROWFLOW_GIT_TAG="$(git -C "$source_dir" rev-parse HEAD)" \
  -DROWFLOW_{APPS,WERROR}=ON -DROWFLOW_CUDA_MEMORY=OFF -DROWFLOW_CUB_ARCHITECTURES= \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG= >configure.log
grep -q 'CXX compiler identification is GNU 9\.' configure.log || fail "the compiler is not gcc 9"
"$cmake" --build out --parallel "$(nproc)" >&2

fetched=$work/out/_deps/rowflow-build
export GST_PLUGIN_PATH=$fetched/lib/gstreamer-1.0
check_command "$fetched/bin/rowflow"
check_element gst-launch-1.0
for example in own-frame rows statistics; do
  "out/rowflow-example-$example" >/dev/null
done

for release in 1.20 1.24; do
  fetch_gstreamer $release
  check_element "${in_gstreamer[@]}" "$prefix/bin/gst-launch-1.0"
done
