#include "stream/bus.hpp"

#include "common/handles.hpp"
#include "common/log.hpp"

#include <rowflow/error.hpp>

namespace rowflow::gst {
namespace {

struct Category {
  GQuark domain;
  gint code;
};

Category categorize(const std::exception& exception) {
  const auto* error = dynamic_cast<const Error*>(&exception);
  switch (error != nullptr ? error->code() : ErrorCode::internal) {
  case ErrorCode::invalid_chain:
    return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS};
  case ErrorCode::invalid_argument:
  case ErrorCode::limit_exceeded:
    return {GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT};
  case ErrorCode::unavailable:
    return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT};
  case ErrorCode::out_of_memory:
    return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT};
  case ErrorCode::device_failure:
    return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED};
  case ErrorCode::file:
    return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_READ};
  default:
    return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED};
  }
}

void post(GstElement* element, GstMessageType type, const char* lead, const std::exception& cause) {
  const Category category = categorize(cause);
  gst_element_message_full(element, type, category.domain, category.code,
                           g_strconcat(lead, cause.what(), nullptr), nullptr, __FILE__, __func__,
                           __LINE__);
}

} // namespace

void post_error(GstElement* element, const std::exception& error) {
  post(element, GST_MESSAGE_ERROR, "", error);
}

void post_caps_refused(GstElement* element, const std::exception& reason) {
  post(element, GST_MESSAGE_WARNING, "refusing the format on offer: ", reason);
}

void post_output_refused(GstElement* element, const GstCaps* caps) {
  const Owned<gchar> text(gst_caps_to_string(caps));
  GST_ELEMENT_WARNING(element, STREAM, FORMAT,
                      ("downstream does not take what the chain gives: %s", text.get()), (nullptr));
}

void post_chain_kept(GstElement* element, const std::exception& reason) {
  post(element, GST_MESSAGE_WARNING, "keeping the previous chain: ", reason);
}

void post_leaving_gpu(GstElement* element, const std::exception& fault) {
  post(element, GST_MESSAGE_WARNING, "going on on the CPU: ", fault);
}

void post_hiding_all(GstElement* element) {
  GST_ELEMENT_WARNING(
      element, STREAM, FAILED,
      ("hiding the whole frame until a region arrives. There may be no detector, or "
       "an element such as videoflip may drop its regions. If the scene is only "
       "empty so far, pixelate(regions=attached) shows it."),
      (nullptr));
}

void post_bus_unread(GstElement* element, std::size_t mebibytes) {
  GST_ELEMENT_WARNING(
      element, RESOURCE, NO_SPACE_LEFT,
      ("leaving messages out while %zu MiB of them are unread. Read the bus sooner, "
       "or set post-messages=false.",
       mebibytes),
      (nullptr));
}

void post_copying(GstElement* element, MemoryKind input) {
  const char* advice =
      input == MemoryKind::cuda
          ? "it is in another CUDA context. Give all elements one GPU and one context."
      : input == MemoryKind::nvmm
          ? "it is in system memory, or is block-linear and the chain starts by turning it. Put "
            "'nvvidconv bl-output=false' first."
          : "upstream's memory cannot be used where it lies. Let upstream fill the pool that is "
            "proposed to it (io-mode=userptr for v4l2src), or reuse its buffers.";
  GST_ELEMENT_WARNING(element, STREAM, FAILED, ("each frame is copied, because %s", advice),
                      (nullptr));
}

void post_copying_an_input(GstElement* element) {
  GST_ELEMENT_WARNING(
      element, STREAM, FAILED,
      ("each frame is copied, because an input cannot be used where it lies. Let each upstream "
       "fill "
       "the pool that is proposed to it, give all elements one CUDA context, and have either all "
       "inputs block-linear or none ('nvvidconv bl-output=false')."),
      (nullptr));
}

} // namespace rowflow::gst
