#include "backends/cpu/rows/channel_rows.hpp"
#include "backends/cpu/rows/mixer.hpp"
#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {
namespace {

using Shared = std::shared_ptr<ChannelRows>;

Plane single_channel(Context& context, const Plane& shape, const Shared& input, Mixer mixer) {
  return shape.made_by(
      [&context, input, mixer = std::move(mixer), width = shape.width](Row y, u8* room) mutable {
        mixer.write(context, input->at(y), {room}, width);
        return room;
      });
}

/// With no mixer for alpha, a fourth channel is white.
Plane interleaved(Context& context, const Plane& shape, const Layout& layout, const Shared& input,
                  Mixer colours, std::optional<Mixer> alpha) {
  const int bytes = shape.width * sample_size(shape.type);
  RowBuffer buffer(bytes, 4);
  std::memset(buffer.row(3), 0xff, bytes);
  Plane plane = shape.made_by([&context, &layout, shape, input, colours, alpha = std::move(alpha),
                               buffer = std::move(buffer)](Row y, u8* room) mutable {
    const Channels channels = input->at(y);
    const Channels rgb = colours.mixed(context, channels,
                                       {buffer.row(0), buffer.row(1), buffer.row(2)}, shape.width);
    Channels stored{};
    for (int i = 0; i < 3; ++i) {
      stored[layout.components[i].offset] = rgb[i];
    }
    stored[3] =
        alpha ? alpha->mixed(context, channels, {buffer.row(3)}, shape.width)[0] : buffer.row(3);
    context.kernels.join(shape.type, shape.step, stored.data(), room, shape.width, context.ahead());
    return room;
  });
  if (shape.step == 3) {
    plane.apart =
        std::make_shared<RowsApart>([&context, &rgb = layout.components, input, colours,
                                     width = shape.width](Row y, u8* const* rooms) mutable {
          colours.write(context, input->at(y),
                        {rooms[rgb[0].offset], rooms[rgb[1].offset], rooms[rgb[2].offset]}, width);
        });
  }
  return plane;
}

/// Mixes U and V along with Y, so that the input becomes floats only once. It begins to when chroma
/// is first asked for, which it may never be.
class YuvRows {
public:
  YuvRows(Context& context, const Plane& luma, Shared input, const std::vector<Blend>& blends,
          SampleType from, int slots)
      : context_(context), input_(std::move(input)), width_(luma.width),
        stride_(round_up(luma.width + 1, 2 * kBlock) * sample_size(luma.type)),
        luma_({blends[0]}, 0, from, luma.type), chroma_({blends[1], blends[2]}, 0, from, luma.type),
        all_(blends, 0, from, luma.type),
        ring_(context.image, 2 * stride_, luma.at_most_all(slots)) {}

  void write_luma(Row y, u8* room) {
    bool is_written = false;
    if (has_chroma_) {
      ring_.at(y, [&](Row /*y*/, u8* u) {
        all_.write(context_, input_->at(y), {room, u, u + stride_}, width_);
        is_written = true;
      });
    }
    if (!is_written) {
      luma_.write(context_, input_->at(y), {room}, width_);
    }
  }

  /// U and V at full size. They outlast a call for the next row.
  std::array<u8*, 2> chroma_at(Row y) {
    has_chroma_ = true;
    u8* u = ring_.at(y, [&](Row /*y*/, u8* slot) {
      chroma_.write(context_, input_->at(y), {slot, slot + stride_}, width_);
    });
    return {u, u + stride_};
  }

private:
  Context& context_;
  Shared input_;
  int width_;
  int stride_;
  Mixer luma_;
  Mixer chroma_;
  Mixer all_;
  RowCache ring_;
  bool has_chroma_ = false;
};

Planes yuv_planes(Context& context, const Plane& luma, const Layout& layout,
                  const std::shared_ptr<YuvRows>& input) {
  const auto make_luma = [input](Row y, u8* room) {
    input->write_luma(y, room);
    return room;
  };
  return {luma.made_by(make_luma),
          averaged_chroma(context, luma, layout, [input](Row y) { return input->chroma_at(y); })};
}

bool same_subsampling(const Component& a, const Component& b) {
  return a.shift_x == b.shift_x && a.shift_y == b.shift_y;
}

} // namespace

Plane luma(Context& context, const Plane& input, const Layout& layout, const ToGray& gray) {
  const Plane shape{input.type, 1, input.width, input.height};
  return shape.made_by([&context, shape, weights = gray.weights,
                        rows = ChannelRows(context, {input, std::nullopt}, layout, 1)](
                           Row y, u8* room) mutable {
    const Channels channels = rows.at(y);
    context.kernels.luma(shape.type, weights, channels.data(), room, shape.width, context.ahead());
    return room;
  });
}

Plane averaged_chroma(Context& context, const Plane& luma, const Layout& layout,
                      std::function<std::array<u8*, 2>(Row y)> full) {
  const Plane shape = chroma_shape(luma, layout);
  const auto padded = [full = std::move(full), end = luma.bytes(),
                       size = luma.pixel_bytes()](Row y) {
    const std::array<u8*, 2> rows = full(y);
    for (u8* row : rows) {
      std::memcpy(row + end, row + end - size, size);
    }
    return rows;
  };
  return shape.made_by([&context, padded, type = shape.type, pairs = shape.width,
                        u = layout.components[1], height = luma.height](Row y, u8* room) {
    // Where only one row exists, it stands for both.
    const Row top = y << u.shift_y;
    const int last = u.shift_y > 0 && top + 1 < std::min(height, context.work.end) ? 1 : 0;
    const auto upper = padded(top);
    const auto lower = padded(top + last);
    if (u.shift_x > 0) {
      const u8* const rows[] = {upper[0], lower[0], upper[1], lower[1]};
      context.kernels.average_chroma(type, rows, room, pairs);
    } else {
      context.kernels.join(type, 2, upper.data(), room, pairs, {});
    }
    return room;
  });
}

Planes converted(Context& context, const Planes& input, const Layout& layout,
                 const Convert& convert, int lead) {
  const Layout& target = layout_of(convert.output.format);
  const std::vector<Blend>& blends = convert.channels;
  const auto mixer_of = [&](const std::vector<Blend>& some, int first = 0) {
    return Mixer(some, first, layout.type, target.type);
  };
  if (layout.family == Family::yuv && target.family == Family::yuv && layout.type == target.type &&
      same_subsampling(layout.components[1], target.components[1]) &&
      mixer_of(blends).changes_nothing()) {
    return input;
  }

  const Planes used{input.main, convert.inputs() > 1 ? input.chroma : std::nullopt};
  const auto rows = std::make_shared<ChannelRows>(context, used, layout,
                                                  target.family == Family::yuv ? lead + 2 : 1);
  Plane shape{target.type, 1, input.main.width, input.main.height};
  if (target.family == Family::rgb) {
    shape.step = target.channels();
    return {
        interleaved(context, shape, target, rows, mixer_of(blends),
                    convert.alpha ? std::optional(mixer_of({*convert.alpha}, 3)) : std::nullopt),
        std::nullopt};
  }
  if (target.family == Family::yuv) {
    return yuv_planes(
        context, shape, target,
        std::make_shared<YuvRows>(context, shape, rows, blends, layout.type, lead + 2));
  }
  return {single_channel(context, shape, rows, mixer_of(blends)), std::nullopt};
}

Plane graded(const Plane& input, const Layout& layout, const ColorLookUp& look_up) {
  return with_sample_type(input.type, [&](auto sample) {
    using Sample = decltype(sample);
    return input.made_by([input, look_up, &rgb = layout.components](Row y, u8* room) {
      const auto white = static_cast<float>(sample_max(input.type));
      input.get_into(y, room);
      auto* const first = reinterpret_cast<Sample*>(room);
      for (Sample* pixel = first; pixel != first + input.samples(); pixel += input.step) {
        const auto at = [&](int channel) -> float { return pixel[rgb[channel].offset]; };
        const kernels::ColorEntry colour = look_up.of({{at(0), at(1), at(2)}});
        for (int channel = 0; channel < 3; ++channel) {
          pixel[rgb[channel].offset] =
              static_cast<Sample>(std::clamp(colour.of[channel] + 0.5F, 0.0F, white));
        }
      }
      return room;
    });
  });
}

Plane coloured(Context& context, const Plane& input, const ColorMap& map) {
  std::array<ByteTable, 3> of_bytes{};
  for (std::size_t i = 0; i < 3 * of_bytes[0].size(); ++i) {
    of_bytes.at(i % 3).at(i / 3) = (*map.colours)[i / 3 * 4 + i % 3];
  }
  return made_apart(context, {SampleType::u8, 3, input.width, input.height},
                    [&context, input, of_bytes, colours = map.colours,
                     buffer = RowBuffer(input.bytes())](Row y, u8* const* rgb) {
                      const u8* row = input.get(y, buffer.row());
                      for (int channel = 0; channel < 3; ++channel) {
                        if (input.type == SampleType::u8) {
                          context.kernels.look_up(of_bytes[channel], row, rgb[channel], input.width,
                                                  context.ahead());
                        } else {
                          const auto* levels = reinterpret_cast<const std::uint16_t*>(row);
                          std::transform(levels, levels + input.width, rgb[channel],
                                         [first = colours->data() + channel](std::size_t level) {
                                           return first[4 * level];
                                         });
                        }
                      }
                    });
}

} // namespace rowflow::detail::cpu
