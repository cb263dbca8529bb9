// Pinning memory that others allocated, and running out of pinned memory.

#include "sdk/checks.hpp"
#include "stand_ins/jetson.hpp"

#include <sys/resource.h>

namespace rowflow::test {

TEST_CASE("A CPU back end pins nothing") {
  std::vector<std::uint8_t> bytes(64);
  CHECK(Registration(reference_device(), bytes.data(), bytes.size()).memory() == Memory::host);
}

TEST_CASE("Neighbours on one page are each pinned, read in place, and released", "[gpu]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  constexpr ImageInfo kInfo{Format::gray8, 33, 17};
  constexpr std::size_t kBytes = 33 * 17;
  std::vector<std::uint8_t> bytes(2 * kBytes + 1);
  Filter filter(*gpu, Chain::parse("blur"), kInfo);
  Image output(*gpu, kInfo);
  Random random(1);
  for (int round = 0; round < 2; ++round) {
    std::optional<Registration> first(std::in_place, *gpu, &bytes[1], kBytes);
    const Registration second(*gpu, &bytes[1 + kBytes], kBytes);
    first.reset();
    const ImageView input{kInfo, second.memory(), {{{&bytes[1 + kBytes], 33}}}};
    copy(reference_device(), make_image(kInfo, Content::noise, random), input);
    CHECK(filter.run(input, output).copies == 0);
    CHECK(differences(output, run_reference("blur", input)).empty());
  }
}

TEST_CASE("Two thousand mapped images, one after another, take the memory of a few", "[gpu]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  const auto peak_kilobytes_after = [&](int images) {
    for (int made = 0; made < images; ++made) {
      const Image image(*gpu, {Format::gray8, 1920, 1080}, Memory::mapped);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const auto settled = peak_kilobytes_after(20);
  CHECK(peak_kilobytes_after(2000) - settled < 20000);
}

TEST_CASE("After pinned memory has run out, the next frame is right", "[gpu]") {
  if (const Jetson jetson{Backend::cuda}) {
    const Image input = make_image({Format::gray8, 3, 1}, {0, 5, 255});
    Filter filter(jetson.device(), Chain::parse("invert"), input.info());
    const auto pinned = [&] { return Image(jetson.device(), input.info(), Memory::mapped); };
    stand_in::board().fault = CUDA_ERROR_OUT_OF_MEMORY;
    CHECK_REFUSED(pinned(), out_of_memory, "mapped memory");
    stand_in::board().fault = CUDA_SUCCESS;
    Image output = pinned();
    filter.run(input, output);
    CHECK(samples_of(output) == Samples{255, 250, 0});
  }
}

} // namespace rowflow::test
