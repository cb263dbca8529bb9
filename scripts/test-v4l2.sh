#!/usr/bin/env bash
# test-v4l2.sh [element|bayer]: tests the element and the Bayer example, or one of them, behind a real
# V4L2 driver: Debian's kernel and its vivid module, under QEMU.
source "$(dirname "$0")/lib/common.sh"
source "$source_dir/scripts/lib/packages.sh"
source "$source_dir/scripts/lib/runtime.sh"

work=$build_dir/v4l2
kernel=$work/kernel
root=$work/root
time_limit=20m
suites=("$@")
(($# > 0)) || suites=(element bayer)

# The package is only unpacked, so the host's own kernel is left alone.
fetch_kernel() {
  local package unpacked=$kernel.partial
  package=$(apt-cache depends linux-image-amd64 | awk '$1 == "Depends:" {print $2}') ||
    fail "apt does not know Debian's linux-image-amd64; on Debian, run apt-get update"
  say "Fetching $package"
  rm -rf "$unpacked"
  mkdir -p "$unpacked"
  (cd "$unpacked" && apt-get download "$package" >&2)
  dpkg-deb --extract "$unpacked"/*.deb "$unpacked"
  rm "$unpacked"/*.deb
  depmod --basedir "$unpacked" "${package#linux-image-}"
  mv "$unpacked" "$kernel"
}

add_element() {
  "$source_dir/scripts/build.sh" --target=rowflow-v4l2-check
  cp "$build_dir/bin/rowflow-v4l2-check" "$root/bin/check"
  cp -t "$root/lib/gstreamer-1.0" "$build_dir/lib/gstreamer-1.0/libgstrowflow.so" \
    "$(pkg-config --variable=pluginsdir gstreamer-1.0)"/libgst{app,coreelements,video4linux2}.so
}

add_bayer() {
  "$source_dir/scripts/build.sh" --target=rowflow-example-bayer
  cp "$build_dir/bin/rowflow-example-bayer" "$root/bin/bayer"
  cp -a "$build_dir"/lib/librowflow-io.so* "$root/lib"
}

add_programs() {
  local suite
  for suite in "${suites[@]}"; do
    [[ $suite == element || $suite == bayer ]] || fail "usage: test-v4l2.sh [element|bayer]"
    "add_$suite"
    cp "$source_dir/tests/v4l2/$suite.sh" "$root/suites"
  done
  cp -a "$build_dir"/lib/librowflow.so* "$root/lib"
  libraries_needed "$root" "$root"/{bin,lib} | xargs -d '\n' cp -L -t "$root/lib"
  cp -L /lib64/ld-linux-x86-64.so.2 "$root/lib64"
  cp /bin/busybox "$root/bin"
  cp "$source_dir/tests/v4l2/init.sh" "$root/init"
}

# vivid and the modules that it needs, numbered in the order in which they load.
add_modules() {
  local module number=10
  modprobe --config /dev/null --dirname "$kernel" --set-version "$(ls "$kernel/lib/modules")" \
    --show-depends vivid | awk '$1 == "insmod" {print $2}' | while read -r module; do
    cp "$module" "$root/modules/$((number++))-${module##*/}"
  done
}

[[ $(uname -m) == x86_64 ]] || fail "the guest runs this machine's programs, so it must be x86-64"
PATH=$PATH:/usr/sbin # For depmod and modprobe.
need_packages qemu-system-x86 busybox-static cpio kmod
[[ -d $kernel ]] || fetch_kernel

say "Packing the guest"
rm -rf "$root"
mkdir -p "$root"/{bin,dev,lib/gstreamer-1.0,lib64,modules,proc,suites,sys,tmp}
add_programs
add_modules
(cd "$root" && find . | cpio --quiet --create --format=newc) >"$work/initramfs.cpio"

# Some virtual machines have a /dev/kvm with no hardware behind it, on which this kernel hangs.
accelerators=(-accel tcg)
if grep -qwE 'vmx|svm' /proc/cpuinfo; then
  accelerators=(-accel kvm -accel tcg)
fi

say "Booting it"
timeout --foreground "$time_limit" qemu-system-x86_64 "${accelerators[@]}" -cpu max -smp 2 -m 512 \
  -nodefaults -nic none -display none -serial stdio -no-reboot \
  -kernel "$kernel"/boot/vmlinuz-* -initrd "$work/initramfs.cpio" \
  -append 'console=ttyS0 quiet panic=-1' </dev/null | tee "$work/console.log" ||
  fail "QEMU failed, or ran for more than $time_limit"

# QEMU exits with 0 whatever became of the guest, so only this line tells.
grep -q '^All cases passed' "$work/console.log" ||
  fail "the guest did not pass; see $work/console.log"
