#include "backends/row_executor.hpp"
#include "image/views.hpp"
#include "schedule/row_plan.hpp"

namespace rowflow::detail {
namespace {

/// A lane's loads may overhang a row. With room for that at both ends, no kernel checks for it.
constexpr std::size_t kMarginBytes = 256;

} // namespace

RowRing::RowRing(Engine& engine, ImageInfo info, int depth, Memory memory)
    : chroma_shift_(chroma_shift_y(info.format)) {
  info.height = depth;
  rowflow::validate(info);
  allocation_ = engine.allocate(storage_bytes(info) + 2 * kMarginBytes, memory);
  all_ = lay_out(info, allocation_.memory, allocation_.bytes.get() + kMarginBytes);
}

ImageView RowRing::rows(int slot, int count) const {
  ImageView view = all_;
  view.info.height = count;
  for (std::size_t index = 0; index < view.planes.size(); ++index) {
    auto& plane = view.planes[index];
    plane.data = plane.row(index == 0 ? slot : slot >> chroma_shift_);
  }
  return view;
}

} // namespace rowflow::detail
