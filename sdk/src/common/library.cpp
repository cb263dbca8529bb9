#include "common/library.hpp"

#include "common/text.hpp"

#include <dlfcn.h>

namespace rowflow::detail {

std::optional<SharedLibrary> SharedLibrary::try_load(const std::vector<std::string>& candidates,
                                                     std::string& why_not) {
  why_not.clear();
  SharedLibrary library;
  for (const std::string& candidate : candidates) {
    library.handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library.handle_ != nullptr) {
      library.name_ = candidate;
      return library;
    }
    if (why_not.empty()) {
      why_not = dlerror();
    }
  }
  return std::nullopt;
}

SharedLibrary::SharedLibrary(const std::vector<std::string>& candidates) {
  std::string why_not;
  std::optional<SharedLibrary> loaded = try_load(candidates, why_not);
  if (!loaded) {
    throw Error(ErrorCode::unavailable, why_not);
  }
  *this = std::move(*loaded);
}

bool SharedLibrary::has(const char* symbol) const { return dlsym(handle_, symbol) != nullptr; }

void* SharedLibrary::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr) {
    fail(ErrorCode::unavailable, name_, " is too old: it lacks ", symbol);
  }
  return address;
}

} // namespace rowflow::detail
