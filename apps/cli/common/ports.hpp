#pragma once

// Arguments of the form NAME=VALUE, for the `input` and `output` stages of a chain.

#include <rowflow/chain.hpp>

#include <string>
#include <vector>

namespace rowflow::cli {

struct PortArgument {
  std::string name; ///< As the chain spells it.
  std::string value;
};

/// Whether it begins with a name and =.
bool names_port(const std::string& argument);

/// Reads the arguments of --input or --output, which is the `role`. Throws `UsageError` for one
/// that is not among the chain's `names`, or that comes twice.
std::vector<PortArgument> ports_from(const std::vector<std::string>& arguments,
                                     const std::vector<std::string>& names,
                                     const std::string& role);

/// Throws `UsageError` unless each of the `names` has a file.
void require_all(const std::vector<PortArgument>& ports, const std::vector<std::string>& names,
                 const std::string& role);

/// The chain, for further inputs that are described as in `right=nv12:640x480:bt709:full`.
Chain with_described_inputs(Chain chain, const std::vector<std::string>& arguments);

} // namespace rowflow::cli
