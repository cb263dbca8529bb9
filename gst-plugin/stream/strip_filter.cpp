#include "stream/strip_filter.hpp"

#include <rowflow/filter.hpp>

#include <utility>

namespace rowflow::gst {
namespace {

RowStreamOptions endless(StreamMode mode) {
  RowStreamOptions options;
  options.mode = mode;
  options.endless = true;
  return options;
}

int strips_awaited(const RowStream& stream) {
  const int height = stream.input_info().height;
  return (stream.rows_needed(height) - 1) / height;
}

} // namespace

bool StripFilter::is_needed(const Chain& chain, const ImageInfo& strip, StreamMode mode) {
  const RowStream trial(Device::open(Backend::reference), chain, strip, endless(mode));
  return trial.radius() > 0 || (mode == StreamMode::resident && chain.effect() != Effect::none);
}

StripFilter::StripFilter(SharedDevice device, Imports& imports, const Chain& chain,
                         const FrameFormat& input, const FrameFormat& output, StreamMode mode)
    : device_(std::move(device)), imports_(imports), input_(input), output_(output),
      rows_(device_->device, chain, input.image, endless(mode)), lag_(strips_awaited(rows_)) {
  // The reference's stream would compile with its first rows, too late to keep the old chain.
  if (device_->device.backend() == Backend::reference && chain.has("custom")) {
    early_compiles_ = Filter(device_->device, chain, input.image).compiles();
  }
}

int StripFilter::feed(GstBuffer* input, Owned<GstBuffer> output, Backlog& backlog) {
  const ImageInfo& strip = rows_.input_info();
  // First, so that a bad buffer leaves the image as it was.
  const FrameAccess mapped(input, input_, GST_MAP_READ, device_, imports_);
  const ConstImageView from = mapped.view();
  backlog.add(std::move(output));
  const int waiting = ++unfinished_;

  for (int y = 0; y < strip.height;) {
    const ImageView slots = rows_.acquire(strip.height - y, RowStream::kNoWait);
    if (const int rows = slots.info.height; rows > 0) {
      copy(device_->device, region(from, {0, y, strip.width, rows}), slots);
      rows_.commit(rows);
      y += rows;
    } else {
      collect(backlog);
    }
  }
  while (unfinished_ > lag_) {
    collect(backlog);
  }
  return waiting - unfinished_;
}

int StripFilter::end_image(Backlog& backlog) {
  const int waiting = unfinished_;
  rows_.flush();
  while (unfinished_ > 0) {
    collect(backlog);
  }
  // With no strip waiting, the flush itself is yet to be taken.
  reset();
  return waiting;
}

void StripFilter::reset() {
  unfinished_ = 0;
  rows_.reset();
}

void StripFilter::collect(Backlog& backlog) {
  const ImageInfo& strip = rows_.output_info();
  Backlog::Item& item = backlog.first_unfinished();
  const FrameAccess to(item.strip.get(), output_, GST_MAP_WRITE, device_, imports_);
  const FinishedRows rows = rows_.take();
  const auto y = static_cast<int>(rows.y % strip.height);
  copy(device_->device, rows.view, region(to.view(), {0, y, strip.width, rows.view.info.height}));
  rows_.release();
  if (rows.ends_frame) {
    item.statistics = rows_.statistics();
    item.is_finished = true;
    --unfinished_;
  }
}

} // namespace rowflow::gst
