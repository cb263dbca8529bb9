#pragma once

#include <rowflow/export.hpp>
#include <rowflow/unwinder.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace rowflow {

enum class ErrorCode : std::int32_t {
  invalid_chain = 1,    ///< The chain text is wrong, or does not fit the frame.
  invalid_argument = 2, ///< A call was given an image or a value that it cannot take.
  limit_exceeded = 3,   ///< A frame or a chain is larger than Rowflow accepts.
  unavailable = 4,      ///< The back end cannot run on this machine.
  out_of_memory = 5,
  device_failure = 6, ///< A CUDA call failed.
  file = 7,           ///< A file cannot be read, understood or written.
  internal = 8,       ///< A fault in Rowflow itself.
};

/// What the library throws. The message names the cause and, where there is one, the cure.
class ROWFLOW_API Error : public std::runtime_error {
public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
  ErrorCode code_;
};

} // namespace rowflow
