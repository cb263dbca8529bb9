# shellcheck shell=bash
# What the report says of the machine. Nothing here needs root, or changes anything.

root=${ROWFLOW_SELFTEST_ROOT:-} # The tests put a board's files there.

text_of() { tr '\0' ' ' 2>/dev/null <"$1" | head -n 1 || true; }

# A container has the device tree but not the release file.
is_jetson() {
  [[ -e $root/etc/nv_tegra_release ]] || grep -qsa nvidia,tegra "$root/proc/device-tree/compatible"
}

fact() { printf '  %-12s %s\n' "$1" "${2:-unknown}"; }

# clock TITLE UNITS_PER_MHZ NOW LOWEST HIGHEST GOVERNOR: the last four are files.
clock() {
  local file value mhz=()
  for file in "${@:3:3}"; do
    value=$(text_of "$file")
    [[ $value =~ ^[0-9]+$ ]] || return 0
    mhz+=($((value / $2)))
  done
  fact "$1" "${mhz[0]} MHz, in ${mhz[1]} to ${mhz[2]} ($(text_of "$6"))"
}

describe_clocks() {
  local folder
  clock "CPU clock" 1000 \
    "$root"/sys/devices/system/cpu/cpufreq/policy0/scaling_{cur_freq,min_freq,max_freq,governor}
  # Xavier's GPU is gv11b; Orin's is ga10b or gpu, by release; Thor's is gpu-gpc-0.
  for folder in "$root"/sys/class/devfreq/{*.gv11b,*.ga10b,*.gpu,gpu-gpc-*}; do
    clock "GPU clock" 1000000 "$folder"/{cur_freq,min_freq,max_freq,governor}
  done
}

hottest_zone() {
  cat "$root"/sys/class/thermal/thermal_zone*/temp 2>/dev/null | sort -n |
    awk 'END {if (NR) printf "%d C", $1 / 1000}'
}

describe_machine() {
  fact Board "$(text_of "$root/proc/device-tree/model")"
  if is_jetson; then
    fact L4T "$(text_of "$root/etc/nv_tegra_release" |
      sed -En 's/^# (R[0-9]+) .*REVISION: ([0-9.]+).*/\1.\2/p')"
    fact "Power mode" "$(nvpmodel -q 2>/dev/null | sed -n 's/^NV Power Mode: *//p')"
  fi
  describe_clocks
  fact Hottest "$(hottest_zone)"
  fact System "$(sed -n 's/^PRETTY_NAME=//p' "$root/etc/os-release" 2>/dev/null | tr -d '"')"
  fact Kernel "$(uname -rm)"
  fact Cores "$(nproc)"
  fact Memory "$(awk '/^MemTotal/ {printf "%.1f GiB", $2 / 2^20}' /proc/meminfo)"
  fact GStreamer "$(gst-launch-1.0 --version 2>/dev/null | sed -n 's/^GStreamer //p')"
  fact Package "$(dpkg-query -W -f '${Version}' librowflow1 2>/dev/null)"
}
