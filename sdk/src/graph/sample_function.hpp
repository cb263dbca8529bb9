#pragma once

#include "graph/arithmetic.hpp"
#include "graph/border.hpp"
#include "image/layout.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rowflow::detail {

/// Which way round a stage's frame lies in the frame that a pass writes.
struct Orientation {
  bool flip_x = false;
  bool flip_y = false;
};

/// Shared, because a flat field's is larger than a frame, and each change of a level plans again.
using SharedTable = std::shared_ptr<const std::vector<std::uint8_t>>;

/// A template in kernels/ with its constants, and the values that it takes as kernel arguments.
/// The text is made of numbers and names from our tables, never of a user's text.
struct DeviceStage {
  std::string type;
  std::vector<std::uint32_t> levels{};
  SharedTable table{}; ///< If it has one, its first two levels are the address.
};

/// The samples around one pixel of one channel, with the border already filled in.
class Window {
public:
  Window(const float* centre, std::ptrdiff_t stride) : centre_(centre), stride_(stride) {}

  double operator()(int dx = 0, int dy = 0) const { return centre_[dy * stride_ + dx]; }
  void move_right(int columns = 1) { centre_ += columns; }

private:
  const float* centre_;
  std::ptrdiff_t stride_;
};

/// How a device stage takes its window. kernels/walk/window.cuh has the functions of each.
enum class WindowForm { small, large, separable };

/// The most for a `small` window, and for the rows of any window that stay in registers.
inline constexpr int kMaxSmallRadius = 2;

/// Computes each sample from a window of the same channel. A point operator has radius 0.
struct SampleOperation {
  /// Fills `count` samples, from the window of the first.
  using Definition = std::function<void(Window window, float* out, int count)>;

  Definition define;
  SampleArithmetic arithmetic;
  std::function<DeviceStage(Orientation)> device;
  int radius_x = 0;
  int radius_y = 0;
  Border border = Border::replicate;
  bool neutralises_chroma = false;
  /// If set, the registers that a pass of this stage alone needs. Left to itself, the compiler
  /// would take more, and fewer warps would fit.
  int registers = 0;
  /// Set if this and a threshold after it have one device stage, which compares more cheaply than
  /// it could compute.
  std::function<DeviceStage(const Cut&)> device_with_cut{};
  WindowForm form = WindowForm::small;
  /// How many channels the window is kept for.
  int channels = 1;

  [[nodiscard]] bool is_point() const { return radius_x == 0 && radius_y == 0; }
};

/// A point operator's result for each integer sample, as samples of that type.
std::vector<std::uint8_t> tabulate(const SampleOperation::Definition& define, SampleType type);

} // namespace rowflow::detail
