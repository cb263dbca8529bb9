#include "backends/cuda/arrays/staging.hpp"

namespace rowflow::detail::cuda {

void Staging::begin() {
  used_ = 0;
  owed_.reset();
}

std::optional<Array> Staging::reached(Array array) const {
  if (array.size() == 0) {
    return array;
  }
  array.data = reach(context_, array.data, array.memory, stream_);
  return array.data != nullptr ? std::optional(array) : std::nullopt;
}

Array Staging::next_stand_in(Array like) {
  StandIn& stand_in = stand_ins_.at(used_++);
  const std::size_t bytes = like.size() * like.element_bytes;
  if (stand_in.bytes < bytes) {
    stand_in = {}; // So that the old and the new need not fit side by side.
    stand_in = {allocate(context_, bytes, Memory::mapped), bytes};
  }
  like.data = stand_in.allocation.bytes.get();
  like.pitch = like.row_bytes();
  like.memory = Memory::mapped;
  return like;
}

Array Staging::take_input(const Array& input) {
  if (const std::optional<Array> array = reached(input)) {
    return *array;
  }
  const Array stand_in = next_stand_in(input);
  copy_on_cpu(input, stand_in);
  return reached(stand_in).value();
}

Array Staging::take_output(const Array& output) {
  if (const std::optional<Array> array = reached(output)) {
    return *array;
  }
  const Array stand_in = next_stand_in(output);
  owed_ = {stand_in, output};
  return reached(stand_in).value();
}

void Staging::deliver() {
  if (owed_) {
    copy_on_cpu(owed_->from, owed_->to);
    owed_.reset();
  }
}

} // namespace rowflow::detail::cuda
