#pragma once

#include "backends/cuda/driver/context.hpp"

#include <rowflow/image.hpp>

#include <mutex>
#include <vector>

namespace rowflow::detail::cuda {

/// A filter's results that still have to be copied to host memory. They are copied in the order
/// submitted, whichever ticket is waited for and on whichever thread. The context must be current.
class Deliveries {
public:
  struct Delivery {
    CUevent done; ///< Stands for the frame, and says when `from` is whole.
    ConstImageView from;
    ImageView to;
  };

  explicit Deliveries(const Context& context);

  void add(const Delivery& delivery);
  [[nodiscard]] bool owes(CUevent frame) const;

  // Each also makes the deliveries before those that it names.
  void make_through(CUevent frame);
  void make_into(const ConstImageView& image);
  void make_all();

private:
  template <class Names> void make_through_last(Names names);

  const Driver& driver_;
  Owned<CUstream> copy_stream_; ///< So that a copy does not wait for later frames.
  mutable std::mutex mutex_;
  std::vector<Delivery> owed_;
};

} // namespace rowflow::detail::cuda
