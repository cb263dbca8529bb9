#!/usr/bin/env bash
# Packs the build, installs the packages on this machine, and uses them from outside the checkout.
source "$(dirname "$0")/../scripts/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/.ci/lib/main-job.sh"

if dpkg-query --show librowflow1 2>/dev/null | grep -q '[0-9]\.'; then
  fail "Rowflow's packages are installed here, and this check would remove them"
fi
rm -rf "$build_dir/packages"
(cd "$build_dir" && cpack >/dev/null)
packages=("$build_dir"/packages/*.deb)
mapfile -t names < <(basename -a "${packages[@]%_*_*}")

enter_scratch_folder
trap 'as_root dpkg --purge "${names[@]}" >/dev/null; rm -rf "$work"' EXIT
as_root dpkg --install "${packages[@]}" >/dev/null

check_command /usr/bin/rowflow
check_element env -u GST_PLUGIN_PATH gst-launch-1.0

cp -r "$source_dir/apps/examples" .
cmake -S examples -B examples/build -G Ninja -DCMAKE_UNITY_BUILD=ON >/dev/null
cmake --build examples/build >/dev/null
for example in own-frame rows statistics; do
  "examples/build/rowflow-example-$example" >/dev/null
done
