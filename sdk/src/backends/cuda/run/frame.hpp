#pragma once

#include "backends/cuda/driver/memory.hpp"
#include "backends/cuda/run/deliveries.hpp"
#include "backends/engine.hpp"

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
  /// The images as kernels address them.
  ConstImageView take_input(const ConstImageView& input);
  ImageView take_output(const ImageView& output);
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
  std::optional<OwnFrame> input_;
  std::optional<OwnFrame> output_;
  std::optional<ImageView> owed_;
  CUstream stream_ = nullptr;
  bool captured_ = false;
};

} // namespace rowflow::detail::cuda
