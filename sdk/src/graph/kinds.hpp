#pragma once

#include "graph/declaration.hpp"
#include "graph/expression.hpp"
#include "graph/reduction.hpp"
#include "graph/sample_function.hpp"
#include "image/packing.hpp"
#include "shared/color_table.cuh"
#include "shared/edge_map.cuh"
#include "shared/fields.cuh"
#include "shared/running_average.cuh"
#include "shared/tone_tables.cuh"
#include "shared/totals.cuh"

#include <array>
#include <variant>

// Every kind of node: its data, and what it declares to the planner. Each back end has a lowering
// with a case for each kind, and does not compile without it.

namespace rowflow::detail {

inline ValueType image_of(const ImageInfo& info) { return {ValueType::image, info}; }

inline ValueType rgb_of(ImageInfo info, SampleType type) {
  info.format = type == SampleType::u8 ? Format::rgb : Format::rgb48;
  info.range = ColorRange::standard;
  info.bits = 0;
  return image_of(info);
}

/// For a result whose levels are new ones, from 0 up.
inline ValueType full_range_of(ImageInfo info) {
  info.range = is_limited(info) ? ColorRange::full : info.range;
  return image_of(info);
}

// Points and windows

struct Copy {};

inline Declaration declare(const Copy& /*copy*/, const ImageInfo& input) {
  return {image_of(input), {}, kKeepsLevels};
}

/// Gives each sample of a packed input 16 bits of its own.
struct Unpack {};

inline Declaration declare(const Unpack& /*unpack*/, const ImageInfo& input) {
  ImageInfo output = input;
  output.packing = Packing::none;
  output.bits = packed_layout(input.packing).bits;
  return {image_of(output), {}, kNeedsPosition | kKeepsLevels};
}

/// Lets the image through, and raises the graph's alarm if a sample has any of these bits set.
struct RefuseBits {
  std::uint32_t mask = 0;
};

inline Declaration declare(const RefuseBits& /*refusal*/, const ImageInfo& input) {
  return {image_of(input), {}, kFramesOnly | kKeepsLevels};
}

inline Declaration declare(const SampleFunction& function, const ImageInfo& input) {
  return {function.makes_new_levels ? full_range_of(input) : image_of(input),
          AccessPattern::around(function.radius_x, function.radius_y, function.border),
          std::holds_alternative<UserCall>(function.arithmetic) ? kNeedsPosition : 0U,
          function.makes_new_levels ? Chroma::neutral : Chroma::passes};
}

/// The same on U and on V, in their own planes. It must leave neutral chroma as it is.
struct ChromaFunction {
  SampleFunction function;
};

inline Declaration declare(const ChromaFunction& chroma, const ImageInfo& input) {
  const SampleFunction& function = chroma.function;
  Declaration declared{image_of(input), {}, 0, Chroma::filtered};
  declared.chroma_access =
      AccessPattern::around(function.radius_x, function.radius_y, function.border);
  return declared;
}

/// (sample - dark) * gain, with those two for each pixel. It is done in single precision, rounded
/// twice, and then to the nearest integer.
struct GainMap {
  SharedTable levels; ///< For the GPU: the table of kernels/shared/gain_map.cuh.
  /// For the host, what that table gives: each channel's gains, and then with `has_dark` each one's
  /// dark levels.
  SharedTable planes;
  int width = 0;
  int rows = 0;     ///< 1 if one line serves every row.
  int channels = 0; ///< 1 if one serves every channel.
  bool has_dark = false;
  bool has_byte_levels = false;

  /// `y` may count on through the frames of a stream.
  [[nodiscard]] const float* gains(int channel, std::int64_t y) const {
    return row(channel % channels, y);
  }
  /// Null if there are none.
  [[nodiscard]] const float* darks(int channel, std::int64_t y) const {
    return has_dark ? row(channels + channel % channels, y) : nullptr;
  }

private:
  [[nodiscard]] const float* row(int plane, std::int64_t y) const {
    return reinterpret_cast<const float*>(planes->data()) +
           (std::int64_t{plane} * rows + (y % rows + rows) % rows) * kernels::field_pitch(width);
  }
};

inline Declaration declare(const GainMap& /*map*/, const ImageInfo& input) {
  return {image_of(input), {}, kNeedsPosition};
}

/// Gives each sample's distance from its average over earlier frames, and then updates that.
struct RunningAverage {
  float rate = 0;
};

inline Declaration declare(const RunningAverage& /*average*/, const ImageInfo& input) {
  static_assert(sizeof(kernels::AverageState) <= kStateHeaderBytes);
  const std::size_t state = kernels::AverageLayout{input.width, input.height}.bytes();
  return {full_range_of(input), {}, kNeedsPosition | kFramesOnly, Chroma::neutral, state};
}

/// Its state has a plane of floats for each result, laid out as a running average's one is.
inline kernels::AverageLayout state_layout(const Expression& expression) {
  return {expression.output.width,
          expression.output.height * static_cast<int>(expression.results.size())};
}

/// If it has results for U and V, they see chroma repeated up to full size, and are averaged down.
inline Declaration declare(const Expression& expression, const ImageInfo& /*input*/) {
  const auto [radius_x, radius_y] = expression.radii(0);
  Declaration declared{image_of(expression.output),
                       AccessPattern::around(radius_x, radius_y, expression.border)};
  if (expression.has(Term::last)) {
    declared.traits = kNeedsPosition | kFramesOnly;
    declared.state_bytes = state_layout(expression).bytes();
  } else if (expression.has(Term::column) || expression.has(Term::row)) {
    declared.traits = kNeedsPosition;
  }
  if (is_yuv(expression.output)) {
    declared.chroma = expression.results.size() > 1 ? Chroma::mixed
                      : expression.makes_new_levels ? Chroma::neutral
                                                    : Chroma::passes;
  }
  return declared;
}

// Geometry

inline Declaration moving(const Move& move, AccessPattern::Kind access) {
  return {image_of(move.output_info()), {access}, kKeepsLevels, Chroma::passes, 0, move};
}

inline Declaration declare(const Crop& crop, const ImageInfo& input) {
  return moving({crop, input, {crop.source.width, crop.source.height}}, AccessPattern::point);
}

inline Declaration declare(const Transpose& turn, const ImageInfo& input) {
  return moving({turn, input, {input.height, input.width}}, AccessPattern::gather);
}

inline Declaration declare(const Resample& resample, const ImageInfo& input) {
  const auto move_by = [&](const auto& how) {
    return Move{how, input, {resample.width, resample.height}};
  };
  return moving(std::visit(move_by, resample.kind), AccessPattern::gather);
}

// Colour

/// Leaves one channel: luma as it is, or a mix of R, G and B.
struct ToGray {
  static constexpr int kWeightBits = 15;

  std::array<int, 3> weights; ///< With `kWeightBits` after the point.

  static Format format_of(Format input) {
    const SampleType type = layout_of(input).type;
    return type == SampleType::u8    ? Format::gray8
           : type == SampleType::u16 ? Format::gray16
                                     : Format::grayf32;
  }
};

inline Declaration declare(const ToGray& /*gray*/, const ImageInfo& input) {
  ImageInfo output = input;
  output.format = ToGray::format_of(input.format);
  // Luma keeps its range, which `standard` would no longer say of a gray format.
  if (is_yuv(input) && input.range == ColorRange::standard) {
    output.range = ColorRange::limited;
  }
  const Layout& layout = layout_of(input.format);
  output.bits = !is_yuv(input) ? input.bits : layout.shift == 0 ? layout.bits : 0;
  return {image_of(output), {}, kKeepsLevels};
}

/// One channel of a pixel from its others: offset + weights . channels, in single precision, as
/// fused multiply-adds from the last channel to the first. Integer samples take the floor of that,
/// so their offset includes the half that rounds.
struct Blend {
  std::vector<float> weights;
  float offset = 0;

  [[nodiscard]] float of(const float* samples, SampleType result) const {
    float sum = offset;
    for (std::size_t k = weights.size(); k-- > 0;) {
      if (weights[k] != 0) {
        sum = std::fma(weights[k], samples[k], sum);
      }
    }
    if (result == SampleType::f32) {
      return sum;
    }
    return sum > 0 ? std::min<float>(std::floor(sum), sample_max(result)) : 0; // NaN gives 0.
  }
};

/// Repeats chroma up to full size, blends each pixel's channels, then averages chroma down.
struct Convert {
  ImageInfo output;
  /// For Y, U and V, or R, G and B, or gray. A gray result needs only the Y of YUV.
  std::vector<Blend> channels;
  /// Nothing if the result is opaque.
  std::optional<Blend> alpha;

  [[nodiscard]] int inputs() const { return static_cast<int>(channels.front().weights.size()); }
};

inline Declaration declare(const Convert& convert, const ImageInfo& /*input*/) {
  return {image_of(convert.output), {}, 0, convert.inputs() > 1 ? Chroma::mixed : Chroma::replaced};
}

/// From a Bayer mosaic to RGB, with a reflected border, which keeps the pattern.
struct Demosaic {
  int red_x = 0; ///< In the top left 2x2.
  int red_y = 0;
  bool is_malvar = false;

  [[nodiscard]] int radius() const { return is_malvar ? 2 : 1; }
};

inline Declaration declare(const Demosaic& demosaic, const ImageInfo& input) {
  const int radius = demosaic.radius();
  return {rgb_of(input, sample_type(input)), AccessPattern::around(radius, radius, Border::reflect),
          kNeedsParity | kFramesOnly};
}

/// Blends R, G and B by weights that may change with no compile. Alpha stays.
struct ColorMix {
  /// `gray_world` takes the sum of each channel as a second input.
  enum Kind { matrix, gains, gray_world };
  using Weights = std::array<std::array<float, 3>, 3>;

  Kind kind = matrix;
  Weights weights{};
  int clipped = 0; ///< With `gray_world`, no sample from this level up is made darker.

  [[nodiscard]] Weights weights_for(const std::uint64_t* sums) const {
    Weights result = weights;
    for (int channel = 0; kind == gray_world && channel < 3; ++channel) {
      result.at(channel).at(channel) = kernels::gray_world_gain(sums, channel);
    }
    return result;
  }
};

inline Declaration declare(const ColorMix& /*mix*/, const ImageInfo& input) {
  return {image_of(input)};
}

/// Looks each sample of gray up in a table of colours.
struct ColorMap {
  SharedTable colours; ///< Four bytes for each level: R, G, B and 0.
};

inline Declaration declare(const ColorMap& /*map*/, const ImageInfo& input) {
  return {rgb_of(input, SampleType::u8)};
}

/// Looks each pixel of RGB up in a table of kernels/shared/color_table.cuh. Alpha stays.
struct ColorLookUp {
  SharedTable table;
  bool is_cube = false;

  [[nodiscard]] kernels::ColorEntry of(const kernels::ColorEntry& colour) const {
    const auto* header = reinterpret_cast<const kernels::ColorTableHeader*>(table->data());
    const auto entry = [header](int index) {
      return reinterpret_cast<const kernels::ColorEntry*>(header + 1)[index];
    };
    return is_cube ? kernels::looked_up<true>(*header, colour, entry)
                   : kernels::looked_up<false>(*header, colour, entry);
  }
};

inline Declaration declare(const ColorLookUp& /*look_up*/, const ImageInfo& input) {
  return {image_of(input)};
}

/// Blends each pixel into floats, and lays them out for a network.
struct ToTensor {
  TensorInfo shape;
  std::vector<Blend> channels;

  [[nodiscard]] ImageInfo storage() const { return tensor_view(shape, nullptr, Memory::host).info; }
};

inline Declaration declare(const ToTensor& tensor, const ImageInfo& /*input*/) {
  return {{ValueType::tensor, tensor.storage(), 0, tensor.shape}, {}, kFramesOnly};
}

// Statistics, and tone curves that follow from them

inline Declaration declare(const Reduction& reduction, const ImageInfo& input) {
  const std::size_t words =
      std::size_t{1} * reduction.totals_per_channel * layout_of(input.format).active_channels();
  Declaration declared{{ValueType::totals, input, words * sizeof(std::uint64_t)},
                       AccessPattern::around(reduction.radius, reduction.radius)};
  declared.access.region = reduction.region;
  return declared;
}

/// Makes a table of floats of the totals that are its input, for expressions.
struct ReadFields {
  std::vector<kernels::Field> fields;
};

inline Declaration declare(const ReadFields& read, const ImageInfo& input) {
  return {{ValueType::table, input, read.fields.size() * sizeof(float)},
          {AccessPattern::whole},
          kStandalone};
}

/// How many counts, or entries of tables, all tiles have.
inline std::size_t tile_entries(int tiles, const ImageInfo& image) {
  return std::size_t{1} * tiles * tiles * (sample_max(sample_type(image)) + 1);
}

/// Counts each level in each tile.
struct TileHistogram {
  kernels::TileGrid grid;
};

inline Declaration declare(const TileHistogram& histogram, const ImageInfo& input) {
  return {{ValueType::counts, input,
           tile_entries(histogram.grid.tiles, input) * sizeof(std::uint32_t)}};
}

/// Makes a table of each tile's counts. A level with no count may get no entry, so only the image
/// that was counted can be looked up in it.
struct ToneTables {
  int tiles = 1;
  kernels::ToneRule rule;
  SampleType entry_type;
};

inline Declaration declare(const ToneTables& tables, const ImageInfo& input) {
  static_assert(sizeof(kernels::ToneLevels) <= kStateHeaderBytes);
  const std::size_t bytes = tile_entries(tables.tiles, input) * sample_size(tables.entry_type);
  const ValueType table{ValueType::table, input, bytes};
  return {table, {AccessPattern::whole}, kStandalone, Chroma::passes, kStateHeaderBytes};
}

/// Looks each sample up in the tables that are its second input. With several tiles, it blends the
/// entries of the nearest four.
struct LookUp {
  kernels::TileGrid grid;
  SampleType entry_type;
  bool is_threshold = false; ///< The table is black up to some level, and white above it.
};

inline Declaration declare(const LookUp& look_up, const ImageInfo& input) {
  ImageInfo output = input;
  if (look_up.entry_type != sample_type(input)) {
    output.format = Format::gray8;
    output.bits = 0;
  }
  const Chroma chroma = look_up.is_threshold ? Chroma::neutral : Chroma::passes;
  const bool keeps_colour = is_yuv(output) && !look_up.is_threshold;
  return {keeps_colour ? image_of(output) : full_range_of(output),
          {},
          look_up.grid.tiles > 1 ? kNeedsPosition : 0U,
          chroma};
}

// Edges

inline ValueType bitmap_of(const ImageInfo& info) {
  return {ValueType::bitmap, info, kernels::EdgeMap{info.width, info.height}.bytes()};
}

/// Marks the peaks of the gradient that exceed each of two levels.
struct SuppressNonMaxima {
  int low = 0;
  int high = 0;
};

inline Declaration declare(const SuppressNonMaxima& /*peaks*/, const ImageInfo& input) {
  return {bitmap_of(input), AccessPattern::around(2, 2)};
}

/// Hysteresis: makes an edge of each weak peak that is joined to a strong one.
struct LinkEdges {};

inline Declaration declare(const LinkEdges& /*link*/, const ImageInfo& input) {
  return {bitmap_of(input), {AccessPattern::whole}, kStandalone | kInPlace};
}

/// Gives white for each edge of a bitmap.
struct DrawBitmap {};

inline Declaration declare(const DrawBitmap& /*draw*/, const ImageInfo& input) {
  return {full_range_of(input), {AccessPattern::gather}, 0, Chroma::neutral};
}

// Regions

struct RegionList {
  bool takes_attached = false; ///< Those that come with a frame serve, if it has a list.
  std::vector<Rect> fixed{};   ///< Otherwise these do.
};

/// Gives each pixel of some regions the mean of its block. Blocks start at the frame's top left,
/// and each field has its own means.
struct BlockMeans {
  int block = 0;
  RegionList regions;
};

inline Declaration declare(const BlockMeans& /*means*/, const ImageInfo& input) {
  return {
      image_of(input), {AccessPattern::whole}, kStandalone | kInPlace | kFramesOnly | kKeepsLevels};
}

using NodeKind =
    std::variant<Copy, Unpack, RefuseBits, SampleFunction, ChromaFunction, GainMap, RunningAverage,
                 Expression, ReadFields, Crop, Transpose, Resample, ToGray, Convert, Demosaic,
                 ColorMix, ColorMap, ColorLookUp, ToTensor, Reduction, TileHistogram, ToneTables,
                 LookUp, SuppressNonMaxima, LinkEdges, DrawBitmap, BlockMeans>;

} // namespace rowflow::detail
