#include "backends/cpu/rows/channel_rows.hpp"
#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {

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
