#pragma once

#include <gst/gst.h>

#include <vector>

namespace rowflow::service {

/// The elements that the description names, also between parentheses. The insides of one such as
/// hlssink or rtspsrc are its own business. Only for a pipeline that has not started.
inline std::vector<GstElement*> named_elements(GstBin* bin) {
  std::vector<GstElement*> elements;
  for (const GList* child = GST_BIN_CHILDREN(bin); child != nullptr; child = child->next) {
    const GType type = G_OBJECT_TYPE(child->data);
    if (type == GST_TYPE_BIN || type == GST_TYPE_PIPELINE) {
      const std::vector<GstElement*> inner = named_elements(GST_BIN(child->data));
      elements.insert(elements.end(), inner.begin(), inner.end());
    } else {
      elements.push_back(GST_ELEMENT(child->data));
    }
  }
  return elements;
}

} // namespace rowflow::service
