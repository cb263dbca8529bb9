#pragma once

#include "walk/pipeline.cuh"
#include "walk/share.cuh"

namespace rowflow::kernels {

/// Raises the alarm if a sample has a bit of parameters[0]. A good frame writes nothing.
struct RefuseBits {
  template <class Shape, class Input> class On : public Traversal<Input> {
  public:
    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), share_(place, place.owned),
          mask_(arguments.parameters[0]) {}

    __forceinline__ Input result(const Input& row, int y) {
      u32 bits = 0;
#pragma unroll
      for (int i = 0; i < Input::kCells; ++i) {
        bits |= bits_of(share_.or_zeros(i, row.cells[0][i]));
      }
      if ((bits & mask_) != 0 && share_.has_row(y)) {
        *this->place.alarm = 1;
        mask_ = 0; // Each store crosses to the host.
      }
      return row;
    }

  private:
    Share<Shape, Input> share_;
    u32 mask_;
  };
};

} // namespace rowflow::kernels
