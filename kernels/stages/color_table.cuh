#pragma once

#include "shared/color_table.cuh"
#include "walk/pipeline.cuh"
#include "walk/samples.cuh"

namespace rowflow::kernels {

template <class Sample, bool kIsCube> struct ColorLookUp {
  template <class Shape, class Input> class On : public Traversal<Input> {
  public:
    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments),
          header_(*table_in<ColorTableHeader>(arguments.parameters)) {}

    __forceinline__ Input result(const Input& row, int /*y*/) const {
      const auto* entries = reinterpret_cast<const float4*>(
          table_in<ColorTableHeader>(this->arguments.parameters) + 1);
      const auto entry = [entries](int index) {
        const float4 loaded = __ldg(entries + index);
        return ColorEntry{{loaded.x, loaded.y, loaded.z}};
      };
      const auto colours = line_of<Input::kPixels>([&](int i) {
        return looked_up<kIsCube>(
            header_, {{float_at(row, 0, i), float_at(row, 1, i), float_at(row, 2, i)}}, entry);
      });
      return row_of<Input>(
          [&](int channel, int i) { return round_to<Sample>(colours.at[i].of[channel]); });
    }

  private:
    ColorTableHeader header_;
  };
};

} // namespace rowflow::kernels
