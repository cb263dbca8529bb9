#pragma once

#include "backends/cuda/driver/memory.hpp"
#include "backends/cuda/run/deliveries.hpp"
#include "backends/engine.hpp"

#include <array>

namespace rowflow::detail::cuda {

/// What one frame in flight needs of its own: the event that ends it, room for its totals, and
/// stand-ins for images that the GPU cannot reach.
class GpuFrame final : public Frame {
public:
  GpuFrame(std::shared_ptr<const Context> context, std::shared_ptr<Deliveries> deliveries,
           std::size_t totals);

  // The executor calls these in this order, with the context current.

  /// `captured` says that the stream is recording a graph, so nothing runs yet.
  void begin(CUstream stream, bool captured);
  /// For a word that kernels only ever set.
  void clear_total(std::size_t word) {
    reinterpret_cast<std::uint64_t*>(totals_.bytes.get())[word] = 0;
  }
  /// The images as kernels address them. `number` is that of the graph's port.
  ConstImageView take_input(std::size_t number, const ConstImageView& input);
  ImageView take_output(std::size_t number, const ImageView& output);
  /// Once the kernels are queued.
  void end();

  [[nodiscard]] std::uint64_t* totals_on_gpu() const { return totals_on_gpu_; }
  [[nodiscard]] CUevent done() const { return done_.get(); }

  [[nodiscard]] bool ready() override;
  void finish() override;
  [[nodiscard]] bool owes_output() const override { return deliveries_->owes(done()); }
  [[nodiscard]] const std::uint64_t* totals() const override;

private:
  /// Makes the stand-in at its first use, and counts the copy that it costs.
  ImageView stand_in(std::optional<OwnFrame>& own, const ImageInfo& info);
  void require_not_captured() const;

  std::shared_ptr<const Context> context_;
  std::shared_ptr<Deliveries> deliveries_;
  Owned<CUevent> done_;
  Allocation totals_;
  std::uint64_t* totals_on_gpu_ = nullptr;
  std::array<std::optional<OwnFrame>, kMaxPorts> inputs_;
  std::array<std::optional<OwnFrame>, kMaxPorts> outputs_;
  std::array<std::optional<ImageView>, kMaxPorts> owed_;
  CUstream stream_ = nullptr;
  bool captured_ = false;
};

} // namespace rowflow::detail::cuda
