#!/usr/bin/env bash
# check-analytics.sh [RELEASE]: runs the element's tests of GstAnalytics in GStreamer 1.24, in another
# release, or in the `newest`. Debian 12's has no GstAnalytics, so CTest skips them.
source "$(dirname "$0")/../scripts/lib/common.sh"
source "$source_dir/.ci/lib/gstreamer.sh"

fetch_gstreamer "${1:-1.24}"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GST_REGISTRY=$work/registry.bin timeout 900 "${in_gstreamer[@]}" \
  "$build_dir/bin/rowflow-test-element" '[analytics]~[gpu]' | tee "$work/log" ||
  fail "the tests of GstAnalytics failed, or all were skipped"
! grep -q '^SKIPPED: ' "$work/log" || fail "a test of GstAnalytics was skipped"
grep -q '^All tests passed' "$work/log" || fail "no test of GstAnalytics ran"
