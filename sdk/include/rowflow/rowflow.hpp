#pragma once

// The core of the SDK. Image files are in <rowflow/io.hpp>, a library of its own.

#include <rowflow/arrays.hpp>
#include <rowflow/chain.hpp>
#include <rowflow/compile.hpp>
#include <rowflow/describe.hpp>
#include <rowflow/device.hpp>
#include <rowflow/error.hpp>
#include <rowflow/filter.hpp>
#include <rowflow/format.hpp>
#include <rowflow/image.hpp>
#include <rowflow/memory.hpp>
#include <rowflow/region_map.hpp>
#include <rowflow/row_stream.hpp>
#include <rowflow/statistics.hpp>
#include <rowflow/surface.hpp>
#include <rowflow/tensor.hpp>
