#include "backends/cpu/rows/picks.hpp"
#include "backends/cpu/sources/box_shrink.hpp"
#include "backends/cpu/sources/source.hpp"

#include <tuple>

namespace rowflow::detail::cpu {
namespace {

using kernels::AxisTap;

/// The picture's columns, without a letterbox's padding.
using Columns = std::vector<AxisTap>;

// Each method makes the picture's part of a row from that row's tap. It calls `look_ahead` once it
// has its input rows, with the number that the next row will take if that row's tap does not tell.

auto nearest(Context& context, const Plane& input, const Columns& columns) {
  std::vector<int> sources;
  for (const AxisTap& column : columns) {
    sources.push_back(column.first);
  }
  return [&context, input, picker = Picker(sources, input.pixel_bytes(), input.bytes()),
          buffer = RowBuffer(input.bytes())](const AxisTap& row, int /*y*/, const auto& look_ahead,
                                             u8* room) {
    const u8* whole = input.get(row.first, buffer.row());
    look_ahead();
    return picker.picked(context, {whole}, {room})[0];
  };
}

auto linear(Context& context, const Plane& input, const Columns& columns) {
  const int count = static_cast<int>(columns.size()) * input.step;
  std::vector<int> sources;
  RowBuffer shares(count * int{sizeof(Share)});
  for (int i = 0; i < count; ++i) {
    const AxisTap& column = columns[i / input.step];
    for (const int x : {column.first, std::min(column.first + 1, input.width - 1)}) {
      sources.push_back(x * input.step + i % input.step);
    }
    const Share share = share_of(column, input.type);
    std::memcpy(shares.row() + i * sizeof share, &share, sizeof share);
  }
  const int cell_bytes = sample_size(input.type);
  return [&context, input, count, shares = std::move(shares),
          picker = Picker(sources, cell_bytes, input.bytes()), whole = RowBuffer(input.bytes(), 2),
          picked = RowBuffer(2 * count * cell_bytes, 2), pairs = Picker::Rows{},
          held = std::tuple<std::uint64_t, int, bool>{}](const AxisTap& row, int /*y*/,
                                                         const auto& look_ahead, u8* room) mutable {
    const bool is_on_a_row = input.type == SampleType::u8 ? row.weight == 0 : row.fraction == 0;
    // An enlargement takes several rows from the same two.
    if (const std::tuple wanted{context.image, row.first, is_on_a_row};
        std::exchange(held, wanted) != wanted) {
      const Picker::Rows rows{input.get(row.first, whole.row(0)),
                              is_on_a_row ? nullptr : input.get(row.first + 1, whole.row(1))};
      look_ahead();
      pairs = picker.picked(context, rows, {picked.row(0), picked.row(1)});
      pairs[1] = pairs[is_on_a_row ? 0 : 1];
    }
    context.kernels.interpolate(input.type, pairs.data(), shares.row(), share_of(row, input.type),
                                room, count, context.ahead());
    return static_cast<const u8*>(room);
  };
}

// A shrink by a whole ratio needs no weights. An odd one puts each result on a pixel, and an even
// one midway between two.
bool is_on_pixels(const Axis& axis) { return axis.scale.output == 1 && axis.scale.input % 2 != 0; }
bool is_midway(const Axis& axis) { return axis.scale.output == 1 && axis.scale.input % 2 == 0; }

/// Linear for bytes, where each result is the mean of four, or of two twice. Finding all such means
/// is cheap, and leaves a quarter as much to pick from, or for pixels of three bytes half.
auto midway(Context& context, const Plane& input, const Columns& columns) {
  const int left = columns.front().first;
  const int stride = input.step == 3 ? 1 : 2; // In pixels, from one mean to the next.
  std::vector<int> sources;
  for (const AxisTap& column : columns) {
    sources.push_back((column.first - left) / stride);
  }
  const int count = (sources.back() + 1) * input.step;
  return
      [&context, input, count, skipped = left * input.step,
       picker = Picker(sources, input.step, count), whole = RowBuffer(input.bytes(), 2),
       buffer = RowBuffer(count)](const AxisTap& row, int /*y*/, const auto& look_ahead, u8* room) {
        const u8* const rows[] = {input.get(row.first, whole.row(0)) + skipped,
                                  input.get(row.first + (row.weight != 0 ? 1 : 0), whole.row(1)) +
                                      skipped};
        look_ahead();
        u8* const means = picker.changes_nothing() ? room : buffer.row();
        (input.step == 3 ? context.kernels.average_squares
                         : context.kernels.halve)(rows, input.step, means, count, context.ahead());
        return picker.picked(context, {means}, {room})[0];
      };
}

auto by_blocks(Context& context, const Plane& input, BoxShrink means) {
  const int height = means.height();
  return [&context, input, means = std::move(means), whole = RowBuffer(input.bytes(), height)](
             const AxisTap& row, int /*y*/, const auto& look_ahead, u8* room) mutable {
    std::array<const u8*, BoxShrink::kLongestSide> rows{};
    for (int i = 0; i < means.height(); ++i) {
      rows[i] = input.get(row.first + i, whole.row(i));
    }
    look_ahead(means.height());
    return means.shrunk(context, rows.data(), room);
  };
}

/// The means of column sums. The pixels' `kStep` samples go side by side, in registers.
template <class Sample, int kStep, class ColumnSum, class Mean>
void add_across(const ColumnSum* sums, const Columns& columns, const std::uint32_t* coverage,
                Mean mean, Sample* out) {
  using Sum = std::conditional_t<std::is_same_v<Sample, float>, double, std::uint64_t>;
  for (const AxisTap column : columns) {
    std::array<Sum, kStep> totals{};
    for (int x = column.first; x <= column.last; ++x, ++coverage) {
      for (int sample = 0; sample < kStep; ++sample) {
        totals[sample] += Sum{sums[x * kStep + sample]} * *coverage;
      }
    }
    out = std::transform(totals.begin(), totals.end(), out, mean);
  }
}

/// Sums down columns in SIMD, which leaves only a row's worth of work that goes by the sample.
template <class Sample>
auto area(Context& context, const Plane& input, const Columns& columns, kernels::Scale across,
          kernels::Scale down) {
  constexpr bool kIsFloat = std::is_same_v<Sample, float>;
  using ColumnSum = std::conditional_t<kIsFloat, double, std::uint32_t>;
  std::vector<std::uint32_t> coverages;
  for (std::size_t x = 0; x < columns.size(); ++x) {
    for (int column = columns[x].first; column <= columns[x].last; ++column) {
      coverages.push_back(kernels::coverage(across, x, column));
    }
  }
  return [=, &context, whole = std::uint64_t{across.input} * down.input,
          buffer = RowBuffer(input.bytes()), sums = std::vector<ColumnSum>(input.samples())](
             const AxisTap& row, int y, const auto& /*look_ahead*/, u8* room) mutable {
    std::fill(sums.begin(), sums.end(), 0);
    for (int from = row.first; from <= row.last; ++from) {
      const u8* samples = input.get(from, buffer.row());
      context.kernels.add_to_columns(
          input.type, samples, kernels::coverage(down, y - down.offset, from),
          reinterpret_cast<u8*>(sums.data()), input.samples(), context.ahead());
    }
    const auto mean = [whole, reciprocal = kernels::area_reciprocal(whole)](auto sum) -> Sample {
      if constexpr (sizeof(Sample) == 1) {
        if (reciprocal != 0) {
          return (sum + whole / 2) * reciprocal >> kernels::kAreaReciprocalBits;
        }
      }
      return kernels::area_mean<Sample>(sum, whole);
    };
    const auto with_step = [&](auto step) {
      add_across<Sample, decltype(step)::value>(sums.data(), columns, coverages.data(), mean,
                                                reinterpret_cast<Sample*>(room));
    };
    input.step == 1   ? with_step(std::integral_constant<int, 1>())
    : input.step == 2 ? with_step(std::integral_constant<int, 2>())
    : input.step == 3 ? with_step(std::integral_constant<int, 3>())
                      : with_step(std::integral_constant<int, 4>());
    return static_cast<const u8*>(room);
  };
}

/// Puts the padding around what `method` makes.
template <class Method>
Plane padded(Context& context, const Plane& shape, const Rect& picture, const Axis& down,
             const FillPixel& fill, int plane, std::size_t stored_bytes, Method method) {
  const int pixel_bytes = shape.pixel_bytes();
  RowBuffer buffer(shape.bytes(), 2);
  for (int x = 0; x < shape.width; ++x) {
    std::memcpy(buffer.row(0) + x * pixel_bytes, fill.bytes(), pixel_bytes);
  }
  return shape.made_by([&context, plane, stored_bytes, rows = down.taps, method = std::move(method),
                        buffer = std::move(buffer), left = picture.x * pixel_bytes,
                        bytes = picture.width * pixel_bytes, all = shape.bytes(),
                        is_short = picture.width < kBlock](Row y, u8* room) mutable -> const u8* {
    const u8* padding = buffer.row(0);
    if (rows[y].first < 0) {
      return padding;
    }
    // The source would have the rows fetched that follow these, which may be skipped.
    const auto look_ahead = [&](std::optional<int> count = std::nullopt) {
      const AxisTap& next = rows[std::min<std::size_t>(y + 1, rows.size() - 1)];
      const auto& stored = context.work.input.planes[plane];
      const std::size_t span =
          stored_bytes + (count.value_or(next.weight != 0 ? 2 : 1) - 1) * stored.pitch;
      const Span wanted{stored.row(std::max(next.first, 0)), static_cast<int>(span)};
      plane == 0 ? context.prefetcher.expect_input(wanted)
                 : context.prefetcher.expect_more_input(wanted);
    };
    const u8* made =
        method(rows[y], static_cast<int>(y), look_ahead, is_short ? buffer.row(1) : room + left);
    if (made != room + left) {
      std::memcpy(room + left, made, bytes);
    }
    if (bytes < all) {
      std::memcpy(room, padding, left);
      std::memcpy(room + left + bytes, padding, all - left - bytes);
    }
    return room;
  });
}

/// The mean of two or of four integers is then what linear gives, and that is quicker.
bool only_halves(const Axis& axis) { return axis.scale.output == 1 && axis.scale.input <= 2; }

} // namespace

Plane resized(Context& context, const Plane& input, const ImageInfo& stored, const Resample& gather,
              int channel) {
  const Component& component = layout_of(gather.input.format).components[channel];
  if (gather.is_listed(component)) {
    return resized_by_lists(context, input, gather, channel);
  }
  Resize resize = std::get<Resize>(gather.kind);
  const Axis across = gather.across(component);
  const Axis down = gather.down(component);
  if (resize.method == Resize::area && input.type != SampleType::f32 && only_halves(across) &&
      only_halves(down)) {
    resize.method = Resize::linear;
    Resample same = gather;
    same.kind = resize;
    return resized(context, input, stored, same, channel);
  }

  const Rect picture{across.scale.offset, down.scale.offset, across.scale.length,
                     down.scale.length};
  const Columns columns(across.taps.begin() + picture.x,
                        across.taps.begin() + picture.x + picture.width);
  const Plane shape{input.type, input.step, static_cast<int>(across.taps.size()),
                    static_cast<Row>(down.taps.size())};
  const auto by = [&](auto method) {
    return padded(context, shape, picture, down, fill_pixel(gather, input, channel),
                  component.plane, row_bytes(stored, component.plane), std::move(method));
  };
  // A float beside an infinity is NaN, even with no weight.
  if (resize.method == Resize::linear && input.type != SampleType::f32 && is_on_pixels(across) &&
      is_on_pixels(down)) {
    return by(nearest(context, input, columns));
  }
  // Kernels overrun fewer means than a block, and a frame's row has no room for that.
  if (resize.method == Resize::linear && input.type == SampleType::u8 && is_midway(across) &&
      down.scale.output == 1 && columns.back().first - columns.front().first >= 2 * kBlock) {
    return by(midway(context, input, columns));
  }
  if (resize.method == Resize::area && across.scale.output == 1 && down.scale.output == 1) {
    if (std::optional<BoxShrink> means =
            BoxShrink::of(input, across.scale.input, down.scale.input)) {
      return by(by_blocks(context, input, std::move(*means)));
    }
  }
  if (resize.method != Resize::area) {
    return resize.method == Resize::linear ? by(linear(context, input, columns))
                                           : by(nearest(context, input, columns));
  }
  return with_sample_type(input.type, [&](auto sample) {
    return by(area<decltype(sample)>(context, input, columns, across.scale, down.scale));
  });
}

} // namespace rowflow::detail::cpu
