#include "backends/cuda/run/frame.hpp"

#include "common/text.hpp"
#include "image/views.hpp"

namespace rowflow::detail::cuda {

GpuFrame::GpuFrame(std::shared_ptr<const Context> context, std::shared_ptr<Deliveries> deliveries,
                   std::size_t totals)
    : context_(std::move(context)), deliveries_(std::move(deliveries)),
      done_(context_->make(context_->driver.create_event, context_->driver.destroy_event,
                           CU_EVENT_DISABLE_TIMING)) {
  if (totals > 0) {
    const Context::Scope scope(*context_);
    totals_ = allocate(*context_, totals * sizeof(std::uint64_t), Memory::mapped);
    totals_on_gpu_ =
        reinterpret_cast<std::uint64_t*>(mapped_address(context_->driver, totals_.bytes.get()));
  }
}

void GpuFrame::begin(CUstream stream, bool captured) {
  stream_ = stream;
  captured_ = captured;
  owed_ = {};
  report = {};
}

ImageView GpuFrame::stand_in(std::optional<OwnFrame>& own, const ImageInfo& info) {
  if (captured_) {
    fail(ErrorCode::invalid_argument, "a CUDA graph cannot record the copy that host memory needs; "
                                      "use mapped or device memory");
  }
  if (!own) {
    // Across a bus the driver copies faster than the CPU can, because it overlaps the two halves.
    own.emplace(*context_, info, context_->gpu().integrated ? Memory::mapped : Memory::device);
  }
  ++report.copies;
  return reach(*context_, own->view, stream_).value();
}

ConstImageView GpuFrame::take_input(std::size_t number, const ConstImageView& input) {
  if (const std::optional<ImageView> reached = reach(*context_, input, stream_)) {
    return *reached;
  }
  std::optional<OwnFrame>& own = inputs_.at(number);
  const ImageView reached = stand_in(own, input.info);
  if (!cpu_can_touch(reached.memory) || !cpu_can_touch(input.memory)) {
    queue_copy(context_->driver, input, own->view, stream_);
  } else {
    // If its last ticket was dropped, a kernel may still be reading the stand-in.
    context_->driver.wait_for_event(done());
    copy_on_cpu(input, own->view);
  }
  return reached;
}

ImageView GpuFrame::take_output(std::size_t number, const ImageView& output) {
  if (const std::optional<ImageView> reached = reach(*context_, output, stream_)) {
    return *reached;
  }
  const ImageView reached = stand_in(outputs_.at(number), output.info);
  owed_.at(number) = output;
  return reached;
}

void GpuFrame::end() {
  if (!captured_) {
    context_->driver.record_event(done(), stream_);
  }
  for (std::size_t i = 0; i < kMaxPorts; ++i) {
    if (owed_.at(i)) {
      deliveries_->add({done(), outputs_.at(i)->view, *owed_.at(i)});
    }
  }
}

void GpuFrame::require_not_captured() const {
  if (captured_) {
    fail(ErrorCode::invalid_argument, "this frame was recorded into a CUDA graph, so there is "
                                      "nothing to wait for; wait for the graph's stream instead");
  }
}

bool GpuFrame::ready() {
  require_not_captured();
  const Context::Scope scope(*context_);
  const CUresult status = context_->driver.query_event.unchecked(done());
  if (status == CUDA_ERROR_NOT_READY) {
    return false;
  }
  deliveries_->make_through(done());
  context_->driver.query_event.check(status);
  return true;
}

void GpuFrame::finish() {
  require_not_captured();
  const Context::Scope scope(*context_);
  // Waiting first leaves the deliveries unlocked meanwhile, for the thread that submits.
  const CUresult status = context_->driver.wait_for_event.unchecked(done());
  deliveries_->make_through(done());
  context_->driver.wait_for_event.check(status);
}

const std::uint64_t* GpuFrame::totals() const {
  return reinterpret_cast<const std::uint64_t*>(totals_.bytes.get());
}

} // namespace rowflow::detail::cuda
