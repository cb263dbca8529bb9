#include "backends/cpu/rows/channel_rows.hpp"
#include "backends/cpu/stages/stages.hpp"
#include "backends/user/user_code.hpp"

namespace rowflow::detail::cpu {
namespace {

/// A plane of floats for each channel that the function sees. They may be `reach` rows apart.
std::vector<Plane> float_channels(Context& context, const Plane& input, const Layout& layout,
                                  int reach) {
  const Plane shape{SampleType::f32, 1, input.width, input.height};
  const auto widen = [&context, type = input.type, width = input.width](const u8* row, u8* out) {
    context.kernels.to_floats(type, row, reinterpret_cast<float*>(out), width, context.ahead());
  };
  if (input.step == 1) {
    return {input.type == SampleType::f32 ? input : shape.made_of(input, widen)};
  }
  const auto apart =
      std::make_shared<ChannelRows>(context, Planes{input, std::nullopt}, layout, reach + 1);
  std::vector<Plane> planes(layout.active_channels());
  for (std::size_t channel = 0; channel < planes.size(); ++channel) {
    planes[channel] = shape.made_by([apart, widen, channel](Row y, u8* room) {
      widen(apart->at(y)[channel], room);
      return room;
    });
  }
  return planes;
}

class UserRows {
public:
  UserRows(Context& context, const Plane& input, const Node& node, const WindowShape& shape)
      : context_(context), layout_(node.input_layout()), stage_(node), width_(input.width),
        window_rows_(shape.height()), results_(input.width * static_cast<int>(sizeof(float))) {
    for (const Plane& channel : float_channels(context, input, layout_, shape.height())) {
      rings_.emplace_back(context, channel, shape, Cells{sizeof(float), true});
    }
  }

  /// As `RowsApart` does.
  void operator()(Row y, u8* const* rooms) {
    const auto channels = static_cast<int>(rings_.size());
    UserWindows windows{};
    for (int channel = 0; channel < channels; ++channel) {
      const u8* const* rows = rings_[channel].around(y);
      for (int row = 0; row < window_rows_; ++row) {
        windows.rows[channel][row] = reinterpret_cast<const float*>(rows[row]);
      }
    }
    for (int channel = 0; channel < channels; ++channel) {
      u8* room = rooms[channels == 1 ? 0 : layout_.components[channel].offset];
      const bool is_float = layout_.type == SampleType::f32;
      auto* results = reinterpret_cast<float*>(is_float ? room : results_.row());
      stage_.run(windows, y, channel, results);
      if (!is_float) {
        context_.kernels.round_floats(layout_.type, results, room, width_, context_.ahead());
      }
    }
  }

private:
  Context& context_;
  const Layout& layout_;
  UserStage stage_;
  int width_;
  int window_rows_;
  RowBuffer results_;
  std::vector<WindowRows> rings_;
};

} // namespace

Plane called(Context& context, const Plane& input, const Node& node) {
  const SampleFunction& function = *node.function();
  const WindowShape shape{function.radius_x, function.radius_y, function.border};
  UserRows rows(context, input, node, shape);
  const Plane result =
      input.step > 1 ? made_apart(context, {input.type, input.step, input.width, input.height},
                                  std::move(rows))
                     : input.made_by([rows = std::move(rows)](Row y, u8* room) mutable {
                         rows(y, &room);
                         return room;
                       });
  return function.border == Border::blank ? blanked(context, result, shape, function.blank)
                                          : result;
}

} // namespace rowflow::detail::cpu
