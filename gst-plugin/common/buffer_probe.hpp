#pragma once

#include "common/handles.hpp"

#include <functional>
#include <utility>

namespace rowflow::gst {

/// Shows `watch` each buffer that crosses a pad, on that pad's thread, while it lives.
class BufferProbe {
public:
  using Watch = std::function<void(GstBuffer*)>;

  BufferProbe(GstPad* pad, Watch watch)
      : pad_(static_cast<GstPad*>(gst_object_ref(pad))),
        id_(gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, show, new Watch(std::move(watch)),
                              [](gpointer own) { delete static_cast<Watch*>(own); })) {}
  BufferProbe(const BufferProbe&) = delete;
  BufferProbe& operator=(const BufferProbe&) = delete;
  ~BufferProbe() { gst_pad_remove_probe(pad_.get(), id_); }

private:
  static GstPadProbeReturn show(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer watch) {
    (*static_cast<Watch*>(watch))(gst_pad_probe_info_get_buffer(info));
    return GST_PAD_PROBE_OK;
  }

  Owned<GstPad> pad_;
  gulong id_;
};

} // namespace rowflow::gst
