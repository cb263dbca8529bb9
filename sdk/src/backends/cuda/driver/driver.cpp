#include "backends/cuda/driver/driver.hpp"

#include "common/library.hpp"
#include "common/text.hpp"

#include <cstdlib>

namespace rowflow::detail::cuda {

SymbolFinder try_installed_driver(std::string& why_not) {
  const char* named = std::getenv("ROWFLOW_CUDA_DRIVER");
  const std::string name = named != nullptr && *named != '\0' ? named : "libcuda.so.1";
  if (const std::optional<SharedLibrary> library = SharedLibrary::try_load({name}, why_not)) {
    return [loaded = *library](const char* symbol) { return loaded.find(symbol); };
  }
  why_not = concat("there is no NVIDIA driver (", why_not,
                   "). Install one, or in a container start it with the NVIDIA runtime.");
  return nullptr;
}

SymbolFinder installed_driver() {
  std::string why_not;
  if (SymbolFinder driver = try_installed_driver(why_not)) {
    return driver;
  }
  throw Error(ErrorCode::unavailable, why_not);
}

void throw_driver_error(const SymbolFinder& find, const char* symbol, CUresult status) {
  const auto text = [&](const char* getter) {
    const char* found = nullptr;
    Call<CUresult, const char**>(find, getter).unchecked(status, &found);
    return found != nullptr ? std::string(found) : concat("error ", static_cast<int>(status));
  };
  fail(status == CUDA_ERROR_OUT_OF_MEMORY ? ErrorCode::out_of_memory : ErrorCode::device_failure,
       symbol, " failed: ", text("cuGetErrorString"), " (", text("cuGetErrorName"), ')',
       status == CUDA_ERROR_NOT_INITIALIZED
           ? ". One cause is a fork after CUDA's first use: fork before opening a device."
           : "");
}

int cuda_version(const Driver& driver) {
  int version = 0;
  driver.get_version(&version);
  return version;
}

std::string version_text(int version) { return concat(version / 1000, '.', version % 1000 / 10); }

} // namespace rowflow::detail::cuda
