#include "arrays/padded_array.hpp"

#include "support/padded_frame.hpp"

#include <cstring>

namespace rowflow::test {
namespace {

constexpr std::uint8_t kPoison = PaddedFrame::kPoison;

} // namespace

Placing Placing::any(std::size_t row_bytes, std::size_t alignment, Random& random) {
  const Memory memory = random.pick({Memory::device, Memory::device, Memory::mapped, Memory::host});
  const auto some_bytes = [&] { return alignment * random.between(0, 19); };
  const std::size_t offset = random.one_in(2) ? 0 : some_bytes();
  const std::size_t to_vector = 16 - row_bytes % 16;
  return {memory, offset, random.pick({std::size_t{0}, to_vector, to_vector, some_bytes()})};
}

std::ostream& operator<<(std::ostream& out, const Placing& placing) {
  return out << to_string(placing.memory) << ", offset " << placing.offset << ", padding "
             << placing.padding;
}

PaddedRows::PaddedRows(const Device& device, std::size_t row_bytes, std::size_t height,
                       const Placing& placing, const void* rows)
    : device_(&device), offset_(placing.offset),
      buffer_(device, offset_ + row_bytes * height + placing.padding * (height - 1),
              placing.memory),
      view_{buffer_.data() + offset_, row_bytes, height, row_bytes + placing.padding,
            buffer_.memory()} {
  std::vector<std::uint8_t> bytes(buffer_.size(), kPoison);
  for (std::size_t y = 0; rows != nullptr && y < height; ++y) {
    std::memcpy(&bytes[offset_ + y * view_.pitch],
                static_cast<const std::uint8_t*>(rows) + y * row_bytes, row_bytes);
  }
  copy_bytes(device, bytes.data(), Memory::host, buffer_.data(), view_.memory, bytes.size());
}

void PaddedRows::read(void* rows) const {
  std::vector<std::uint8_t> bytes(buffer_.size());
  copy_bytes(*device_, buffer_.data(), view_.memory, bytes.data(), Memory::host, bytes.size());
  for (std::size_t y = 0; y < view_.height; ++y) {
    std::uint8_t* row = &bytes[offset_ + y * view_.pitch];
    std::memcpy(static_cast<std::uint8_t*>(rows) + y * view_.width, row, view_.width);
    std::memset(row, kPoison, view_.width);
  }
  const std::size_t written_padding =
      bytes.size() - std::count(bytes.begin(), bytes.end(), kPoison);
  CHECK(written_padding == 0);
}

Extent any_extent(Random& random) {
  const auto side = [&]() -> std::size_t {
    const int near = random.pick({1, 4, 16, 32, 64, 128, 256, 640});
    return random.one_in(3) ? near : std::max(1, near + random.between(-5, 5));
  };
  return {side(), side()};
}

} // namespace rowflow::test
