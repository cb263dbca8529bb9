#include "common/edge.hpp"

#include <new>
#include <system_error>

namespace rowflow::detail {
namespace {

// Made while there is memory. A copy shares the text, and the runtime keeps room for exceptions.
const Error kNoMemory(ErrorCode::out_of_memory, "there is not enough memory");
const Error kNoThread(ErrorCode::out_of_memory,
                      "cannot start a thread: there is not enough memory for its stack, or the "
                      "limit on threads is reached");

} // namespace

void rethrow_at_edge() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    throw Error(kNoMemory);
  } catch (const std::length_error&) {
    throw Error(kNoMemory);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::not_enough_memory) {
      throw Error(kNoMemory);
    }
    if (error.code() == std::errc::resource_unavailable_try_again) {
      throw Error(kNoThread);
    }
    throw;
  }
}

} // namespace rowflow::detail
