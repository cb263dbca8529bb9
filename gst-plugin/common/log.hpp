#pragma once

#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN(rowflow_debug);
#define GST_CAT_DEFAULT rowflow_debug
