# shellcheck shell=bash
# Debian and Ubuntu packages.

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# Installs those of the named packages that are missing.
need_packages() {
  # On another distribution the packages are the user's, and CMake names what it lacks.
  command -v dpkg-query >/dev/null || return 0

  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Abbrev}' "$package" 2>/dev/null) == *?i\ * ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing ${missing[*]}"
  as_root apt-get update >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}" >&2
}

need_build_packages() {
  need_packages g++ git cmake make ninja-build pkg-config \
    libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev libgstreamer-plugins-bad1.0-dev \
    gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good gstreamer1.0-x \
    libjpeg-dev libpng-dev libexif-dev nlohmann-json3-dev libtbb-dev libyaml-cpp-dev libegl-dev \
    libtiff-dev libstb-dev libpugixml-dev libminizip-dev zlib1g-dev libcairo2-dev libopencv-{imgproc,calib3d,imgcodecs}-dev
  # Ubuntu 20.04, which JetPack 5 is, has none of these. CMake fetches them there.
  grep -qsx VERSION_CODENAME=focal /etc/os-release || need_packages libcli11-dev libhwy-dev catch2
}

# Sets `ruff` to Python's linter, which Debian 12 lacks. A newer release may format differently.
# shellcheck disable=SC2034,SC2154 # common.sh sets source_dir.
need_ruff() {
  local version=0.17.8
  local folder=$source_dir/build/tools/ruff-$version
  ruff=$folder/bin/ruff
  [[ ! -x $ruff ]] || return 0
  need_packages python3-pip
  python3 -m pip install --quiet --disable-pip-version-check --target "$folder" ruff==$version >&2
}
