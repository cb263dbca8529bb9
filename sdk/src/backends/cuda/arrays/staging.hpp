#pragma once

#include "arrays/array.hpp"
#include "backends/cuda/driver/memory.hpp"

#include <array>
#include <optional>

namespace rowflow::detail::cuda {

/// Gives kernels on one stream a way to the arrays of a call. Those that the GPU cannot reach get
/// mapped stand-ins, which only ever grow. The context must be current.
class Staging {
public:
  Staging(const Context& context, CUstream stream) : context_(context), stream_(stream) {}

  /// Starts a call, once the kernels of the last have finished with its stand-ins.
  void begin();
  /// The arrays as kernels address them.
  Array take_input(const Array& input);
  Array take_output(const Array& output);
  /// Once the kernels have finished.
  void deliver();

private:
  struct StandIn {
    Allocation allocation;
    std::size_t bytes = 0;
  };

  struct Owed {
    Array from;
    Array to;
  };

  [[nodiscard]] std::optional<Array> reached(Array array) const;
  /// As the CPU addresses it.
  Array next_stand_in(Array like);

  const Context& context_;
  CUstream stream_;
  std::array<StandIn, 2 * kMaxPlanes> stand_ins_;
  std::size_t used_ = 0;
  std::optional<Owed> owed_;
};

} // namespace rowflow::detail::cuda
