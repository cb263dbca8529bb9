#pragma once

#include "common/commands.hpp"
#include "common/text.hpp"

#include <rowflow/chain.hpp>
#include <rowflow/error.hpp>

#include <charconv>

namespace rowflow::cli {

/// Calls an SDK function on something that the user typed, so that a refusal is a wrong call.
/// A file that the argument names and that cannot be read is still a failure.
template <class Function, class Argument>
auto from_argument(Function function, const Argument& argument) {
  try {
    return function(argument);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::file) {
      throw;
    }
    throw UsageError(error.what());
  }
}

inline Chain chain_from(const std::string& argument) {
  return from_argument([](const std::string& text) { return Chain::parse(text); }, argument);
}

inline bool parse_integer(std::string_view text, std::int32_t& value) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end;
}

/// Opens the device of `--backend`, and says so if that is not the GPU that `auto` looked for.
inline Device open_device(const DeviceArguments& arguments) {
  DeviceOptions options;
  options.backend = from_argument(parse_backend, arguments.backend);
  options.threads = arguments.threads;
  Device device = Device::open(options);
  if (!device.fallback_reason().empty()) {
    print_to_stderr("using the CPU: " + device.fallback_reason());
  }
  return device;
}

} // namespace rowflow::cli
