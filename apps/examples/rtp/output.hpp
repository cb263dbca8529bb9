#pragma once

#include <rowflow/chain.hpp>

#include <fstream>
#include <string>

namespace example {

/// Opens a new file, a pipe or a device. An existing file needs `force`, and is refused even so if
/// the chain reads it.
std::ofstream open_output(const std::string& path, const rowflow::Chain& chain, bool force);

} // namespace example
