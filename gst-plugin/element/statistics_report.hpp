#pragma once

#include "metas/statistics_message.hpp"

#include <rowflow/statistics.hpp>

#include <gst/base/gstbasetransform.h>

#include <optional>

namespace rowflow::gst {

/// Attaches statistics to the writable buffer that is about to go downstream, and posts them.
void report_statistics(GstBaseTransform* self, const Statistics& statistics, GstBuffer* buffer,
                       std::optional<BlankMessage> message = std::nullopt);

} // namespace rowflow::gst
