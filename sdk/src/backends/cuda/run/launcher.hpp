#pragma once

#include "backends/buffers.hpp"
#include "backends/cuda/codegen/plane_layout.hpp"
#include "backends/cuda/run/gathers.hpp"
#include "backends/cuda/run/pass_kernel.hpp"
#include "backends/cuda/run/tables.hpp"

namespace rowflow::detail::cuda {

/// Queues one pass of fused stages.
class Launcher {
public:
  /// `buffers` may be null if the pass has no value but images.
  Launcher(std::shared_ptr<const Context> context, const Pass& pass, Feed feed = Feed::frames,
           const Buffers* buffers = nullptr);

  /// The kernels that this pass can need at its size. `load` takes their machine code.
  [[nodiscard]] std::vector<std::string> sources() const { return program_.sources(); }
  void load(const std::string* cubins);

  /// Takes the same pass with other parameters. If it has tables, none of its frames may be in
  /// flight.
  void set_parameters(const Pass& pass);
  [[nodiscard]] bool has_tables() const { return !program_.tables.empty(); }

  /// The views are whole frames, as the GPU addresses them, and the context is current. With no
  /// output, it makes only the values that are no images.
  void launch(const PassImages& images, RowRange rows, const kernels::Totals& totals,
              CUstream stream, kernels::u64* alarm = nullptr) const;
  [[nodiscard]] const std::vector<Wiring::Plane>& loads() const { return layout_.loads(); }

private:
  void bind_tables();

  std::shared_ptr<const Context> context_;
  Program program_;
  PlaneLayout layout_;
  Reach reach_;
  bool resizes_;
  const Buffers* buffers_;
  bool counts_;
  Tables tables_;
  std::optional<Gathers> gathers_;
  PassKernel general_;
  PassKernel aligned_;
};

} // namespace rowflow::detail::cuda
