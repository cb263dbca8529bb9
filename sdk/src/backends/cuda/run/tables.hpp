#pragma once

#include "backends/cuda/codegen/program.hpp"
#include "backends/cuda/driver/memory.hpp"

#include <map>

namespace rowflow::detail::cuda {

/// Copies bytes into new device memory, and waits.
Allocation upload(const Context& context, const void* bytes, std::size_t size);

/// The device's copies of the tables of a program's stages.
class Tables {
public:
  /// Uploads those that have changed, and gives each stage its table's address. Nothing may be
  /// running that reads an earlier one.
  void bind(const Context& context, Program& program);

private:
  struct Table {
    SharedTable bytes;
    Allocation on_gpu;
  };

  std::map<std::size_t, Table> of_stage_;
};

} // namespace rowflow::detail::cuda
