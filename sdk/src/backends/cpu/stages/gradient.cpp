#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {

Plane gradient(Context& context, const Plane& input, const WindowShape& shape, Gradient norm,
               std::optional<Choice> choice) {
  const Cells cells{input.type == SampleType::u8 ? 2 : 4, true};
  return input.made_by(
      [=, &context, window = WindowRows(context, input, shape, cells)](Row y, u8* room) mutable {
        const u8* const* rows = window.around(y);
        if (choice) {
          context.kernels.choose_by_gradient(*choice, rows, input.step, room, input.samples(),
                                             context.ahead());
        } else {
          context.kernels.gradient(input.type, norm.is_l1, rows, input.step, room, input.samples(),
                                   context.ahead());
        }
        return room;
      });
}

} // namespace rowflow::detail::cpu
