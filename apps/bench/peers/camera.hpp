#pragma once

#include "cases/scene.hpp"
#include "operators/stage.hpp"
#include "tasks/contender.hpp"

#include <array>

// What a user of any library works out ahead of a camera's frames.

namespace rowflow::bench {

/// For a resize that samples elsewhere in what an output pixel covers than at its centre. It meets
/// other noise, and at a sixth of the size it is across an edge for up to 8% of the samples.
inline constexpr Tolerance kOffCentre{kSceneNoise + 1, 0.12};

/// Each job is one call of a library, and they run in turn.
Contender sequence(std::vector<Job> calls, const Tolerance& tolerance,
                   Launch launch = Launch::graph);

/// The first stage of this operator in the case's chain.
detail::Stage stage_of(const Case& spec, std::string_view name);

/// Of the case's `lut`, or else of its `gamma`, for 8 bits.
std::vector<std::uint8_t> curve_of(const Case& spec);

/// Where each sample of a plane comes from.
struct FloatMaps {
  Size size;
  std::vector<float> x{};
  std::vector<float> y{};
};

/// Of the case's `undistort` or `remap`. `pixels` is a sample's side: 2 for the chroma of 4:2:0.
FloatMaps maps_of(const Case& spec, int pixels = 1);

struct Letterbox {
  Size frame;
  Rect picture;
  Numbers numbers; ///< As `resize` reports them.
};

/// Throws if the picture is not whole samples of 4:2:0 chroma, which the libraries need.
Letterbox letterbox_of(const Case& spec);

/// What `tensor` makes of the levels 0 and 255 of a channel.
struct Span {
  double low;
  double high;

  [[nodiscard]] double per_level() const { return (high - low) / 255; }
};

std::array<Span, 3> spans_of(const Case& spec);
/// A tolerance in levels of RGB, as one in the units of the case's tensor.
Tolerance in_tensor(const Case& spec, Tolerance tolerance);

using Channels = std::array<double, 3>;
using Matrix = std::array<Channels, 3>;

/// Those given to the case's `white_balance`.
Channels gains_of(const Case& spec);
Channels gray_world_gains(const Channels& sums);
/// 256 levels times a gain.
std::vector<std::uint8_t> gain_table(double gain);
/// The gains and then the matrix, as one step.
Matrix mixing(const Matrix& matrix, const Channels& gains);
/// Of the case's `color_matrix`, or one that changes nothing.
Matrix matrix_of(const Case& spec);

} // namespace rowflow::bench
