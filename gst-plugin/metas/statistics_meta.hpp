#pragma once

#include <rowflow/statistics.hpp>

#include <gst/gst.h>

namespace rowflow::gst {

/// Once, before the first buffer.
void register_statistic_meta();

/// Adds a meta for each statistic to a writable buffer. It replaces an earlier one of its name.
void attach_statistics(GstBuffer* buffer, const Statistics& statistics);

} // namespace rowflow::gst
