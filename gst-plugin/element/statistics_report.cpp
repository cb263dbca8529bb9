
#include "element/element.hpp"
#include "metas/statistics_meta.hpp"

namespace rowflow::gst {

void report_statistics(GstBaseTransform* self, const Statistics& statistics, GstBuffer* buffer,
                       std::optional<BlankMessage> message) {
  attach_statistics(buffer, statistics);
  if (!statistics.empty() && state(self).post_messages) {
    if (!message) {
      message.emplace(statistics);
    }
    Owned<GstStructure> body = std::move(*message).fill(statistics, buffer, self->segment);
    gst_element_post_message(&self->element,
                             gst_message_new_element(GST_OBJECT_CAST(self), body.release()));
  }
}

} // namespace rowflow::gst
