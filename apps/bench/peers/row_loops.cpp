#include "cases/catalogue.hpp"
#include "common/text.hpp"
#include "peers/peers.hpp"

#include <algorithm>
#include <array>
#include <vector>

// What an application would write for one CPU core: loops that the compiler turns into vectors.

namespace rowflow::bench {
namespace {

using Bytes = std::vector<std::uint8_t>;

class AddLoop final : public RowFilter {
public:
  explicit AddLoop(int width) : in_(width), out_(width) {}

  [[nodiscard]] int radius() const override { return 0; }
  std::uint8_t* slot() override { return in_.data(); }
  void commit() override {}

  const std::uint8_t* take() override {
    std::transform(in_.begin(), in_.end(), out_.begin(),
                   [](std::uint8_t sample) { return std::min<std::uint8_t>(sample, 100) + 155; });
    return out_.data();
  }

private:
  Bytes in_;
  Bytes out_;
};

/// The latest three rows of a frame, each with a pixel of border at both ends.
class ThreeRows {
public:
  explicit ThreeRows(const ImageInfo& frame) : frame_(frame) { rows_.fill(Bytes(frame.width + 2)); }

  std::uint8_t* row(int y) { return rows_.at(std::clamp(y, 0, frame_.height - 1) % 3).data() + 1; }

  void fill_border(int y) {
    row(y)[-1] = row(y)[0];
    row(y)[frame_.width] = row(y)[frame_.width - 1];
  }

private:
  ImageInfo frame_;
  std::array<Bytes, 3> rows_;
};

int smooth(int before, int centre, int after) { return before + 2 * centre + after; }

void blur_row(const std::uint8_t* above, const std::uint8_t* middle, const std::uint8_t* below,
              std::uint8_t* __restrict result, int width) {
  const auto down = [&](int x) { return smooth(above[x], middle[x], below[x]); };
  for (int x = 0; x < width; ++x) {
    result[x] = static_cast<std::uint16_t>(smooth(down(x - 1), down(x), down(x + 1)) + 8) >> 4;
  }
}

void edge_row(const std::uint8_t* above, const std::uint8_t* middle, const std::uint8_t* below,
              std::uint8_t* __restrict result, int width) {
  constexpr int kLeastSquare = 41 * 41;
  const auto down = [&](int x) { return smooth(above[x], middle[x], below[x]); };
  const auto rise = [&](int x) { return below[x] - above[x]; };
  for (int x = 0; x < width; ++x) {
    const auto gx = static_cast<std::int16_t>(down(x + 1) - down(x - 1));
    const auto gy = static_cast<std::int16_t>(smooth(rise(x - 1), rise(x), rise(x + 1)));
    result[x] = gx * gx + gy * gy >= kLeastSquare ? 255 : 0;
  }
}

class EdgesLoop final : public RowFilter {
public:
  explicit EdgesLoop(const ImageInfo& frame)
      : frame_(frame), input_(frame), blurred_(frame), edges_(frame) {}

  [[nodiscard]] int radius() const override { return 2; }
  std::uint8_t* slot() override { return input_.row(next_in_); }

  void commit() override {
    input_.fill_border(next_in_);
    if (next_in_ == 1) {
      blur(0);
    }
    next_in_ = (next_in_ + 1) % frame_.height;
  }

  const std::uint8_t* take() override {
    const int y = next_out_;
    next_out_ = (y + 1) % frame_.height;
    if (next_out_ != 0) {
      blur(y + 1);
    }
    edge_row(blurred_.row(y - 1), blurred_.row(y), blurred_.row(y + 1), edges_.row(y),
             frame_.width);
    return edges_.row(y);
  }

private:
  void blur(int y) {
    blur_row(input_.row(y - 1), input_.row(y), input_.row(y + 1), blurred_.row(y), frame_.width);
    blurred_.fill_border(y);
  }

  ImageInfo frame_;
  ThreeRows input_;
  ThreeRows blurred_;
  ThreeRows edges_;
  int next_in_ = 0;
  int next_out_ = 0;
};

} // namespace

std::unique_ptr<RowFilter> make_row_loop(const Case& spec) {
  if (spec.chain == kBrighten) {
    return std::make_unique<AddLoop>(spec.input.width);
  }
  if (spec.chain == kEdges) {
    return std::make_unique<EdgesLoop>(spec.input);
  }
  detail::fail(ErrorCode::internal, "there is no plain loop for ", spec.chain);
}

} // namespace rowflow::bench
