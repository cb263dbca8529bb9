#pragma once

#include "common/handles.hpp"
#include "memory/frame_access.hpp"
#include "stream/backlog.hpp"

#include <rowflow/row_stream.hpp>

namespace rowflow::gst {

/// Filters buffers as successive strips of one endless image, on the caller's thread.
///
/// Rows are copied into a `RowStream` and out of it. So only output buffers wait, which are ours,
/// and upstream's pool never runs dry.
class StripFilter {
public:
  /// False if a `Filter` does as well on each strip by itself, which needs no copy. Throws if the
  /// chain cannot work on an endless image of such strips.
  static bool is_needed(const Chain& chain, const ImageInfo& strip, StreamMode mode);

  /// `imports` must outlive it.
  StripFilter(SharedDevice device, Imports& imports, const Chain& chain, const FrameFormat& input,
              const FrameFormat& output, StreamMode mode);

  [[nodiscard]] int compiles() const { return early_compiles_ + rows_.compiles(); }
  /// How many later strips one waits for.
  [[nodiscard]] int lag() const { return lag_; }

  /// Takes in the rows of `input`, and adds `output` to `backlog` for their result. Returns how
  /// many of the backlog's strips this finished.
  int feed(GstBuffer* input, Owned<GstBuffer> output, Backlog& backlog);
  /// Finishes every strip, and returns how many. The next is the top of a new image.
  int end_image(Backlog& backlog);
  /// Forgets the image, whose strips the caller drops.
  void reset();

private:
  /// Waits for rows, and so must know that some are due.
  void collect(Backlog& backlog);

  SharedDevice device_;
  Imports& imports_;
  FrameFormat input_;
  FrameFormat output_;
  RowStream rows_;
  int lag_;
  int early_compiles_ = 0;
  int unfinished_ = 0;
};

} // namespace rowflow::gst
