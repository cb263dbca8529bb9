#include "backends/user/user_library.hpp"

#include "backends/user/wrapper.hpp"
#include "common/text.hpp"

#include <dlfcn.h>

#include <type_traits>

namespace rowflow::detail {
namespace {

constexpr const char* kHostPrelude =
#include "user_prelude.inc"
    ;

constexpr const char* kRowEntry = "rowflow_fill_row";

static_assert(std::extent_v<decltype(UserWindows::rows), 1> == 2 * kMaxUserRadius + 1);

} // namespace

std::string library_source(const UserFunction& function, int channels) {
  return concat(kHostPrelude,
                wrapped(function, "rowflow_custom",
                        concat("rowflow::custom::InRows<kRadius, ", channels, '>')),
                R"(extern "C" [[gnu::visibility("default")]] void )", kRowEntry,
                "(const rowflow::detail::UserRow* row, float* out) {\n"
                "  rowflow::custom::fill_row<rowflow_custom::RowflowCall>(*row, out);\n}\n");
}

UserLibrary::UserLibrary(std::string_view bytes)
    : file_(bytes), handle_(dlopen(file_.path().c_str(), RTLD_NOW | RTLD_LOCAL)) {
  void* entry = handle_ ? dlsym(handle_.get(), kRowEntry) : nullptr;
  if (entry == nullptr) {
    const char* why = dlerror();
    fail(ErrorCode::unavailable,
         "this process cannot load what the compiler makes, which may be for another processor: ",
         why != nullptr ? why : "");
  }
  fill_row_ = reinterpret_cast<decltype(fill_row_)>(entry);
}

void UserLibrary::Unload::operator()(void* handle) const { dlclose(handle); }

} // namespace rowflow::detail
