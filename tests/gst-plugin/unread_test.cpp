// An application that never reads the bus.

#include "rig.hpp"
#include "support/catch.hpp"

#include <malloc.h>

namespace rowflow::test {
namespace {

/// 0 under a sanitizer, which has a heap of its own.
std::size_t heap_in_use() {
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
#else
  const struct mallinfo heap = mallinfo();
#endif
  return static_cast<std::size_t>(heap.uordblks) + heap.hblkhd;
}

} // namespace

TEST_CASE("Unread messages hold at most 16 MiB, and go on once they are read") {
  const auto [chain, frames] = GENERATE(table<std::string, std::uint64_t>(
      {{"histogram(bins=4096)", 300}, {"resize(4, 4, fit=letterbox)", 16000}}));
  CAPTURE(chain);
  const Picture picture = noise({Format::gray16, 8, 4});
  Harness harness(Backend::cpu, chain);
  harness.filter(picture);
  const Ref<GstBuffer> input = to_buffer(picture);
  const std::size_t before = heap_in_use();
  for (std::uint64_t frame = 1; frame < frames; ++frame) {
    harness.push(Ref<GstBuffer>(gst_buffer_ref(input.get())));
    gst_buffer_unref(gst_harness_pull(harness.get()));
  }
  CHECK(heap_in_use() <= before + (16 << 20));

  const std::uint64_t unposted = harness.stat("unposted");
  const std::size_t posted = harness.messages().statistics.size();
  CHECK(unposted > 0);
  CHECK(posted + unposted == frames);
  REQUIRE(harness.messages().warnings.size() == 1);
  CHECK_THAT(harness.messages().warnings[0], mentions("16 MiB of them are unread"));

  harness.filter(picture);
  CHECK(harness.messages().statistics.size() == posted + 1);
}

} // namespace rowflow::test
