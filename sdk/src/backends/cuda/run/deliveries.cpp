#include "backends/cuda/run/deliveries.hpp"

#include "backends/cuda/driver/memory.hpp"
#include "image/views.hpp"

#include <rowflow/error.hpp>

#include <algorithm>

namespace rowflow::detail::cuda {

Deliveries::Deliveries(const Context& context)
    : driver_(context.driver), copy_stream_(context.make_stream(CU_STREAM_NON_BLOCKING)) {}

void Deliveries::add(const Delivery& delivery) {
  const std::lock_guard lock(mutex_);
  owed_.push_back(delivery);
}

bool Deliveries::owes(CUevent frame) const {
  const std::lock_guard lock(mutex_);
  return std::any_of(owed_.begin(), owed_.end(),
                     [frame](const Delivery& delivery) { return delivery.done == frame; });
}

template <class Names> void Deliveries::make_through_last(Names names) {
  const std::lock_guard lock(mutex_);
  const auto count = owed_.rend() - std::find_if(owed_.rbegin(), owed_.rend(), names);
  try {
    std::for_each(owed_.begin(), owed_.begin() + count, [this](const Delivery& due) {
      driver_.wait_for_event(due.done);
      copy_now(driver_, due.from, due.to, copy_stream_.get());
    });
  } catch (const std::exception&) {
    // After a GPU fault they are forgotten, since the caller may then free their images.
    owed_.erase(owed_.begin(), owed_.begin() + count);
    throw;
  }
  owed_.erase(owed_.begin(), owed_.begin() + count);
}

void Deliveries::make_through(CUevent frame) {
  make_through_last([frame](const Delivery& delivery) { return delivery.done == frame; });
}

void Deliveries::make_into(const ConstImageView& image) {
  make_through_last([&](const Delivery& delivery) { return overlap(delivery.to, image); });
}

void Deliveries::make_all() {
  make_through_last([](const Delivery& /*delivery*/) { return true; });
}

} // namespace rowflow::detail::cuda
