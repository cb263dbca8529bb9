#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rowflow::detail {

/// A library loaded at run time. It is never unloaded: CUDA's libraries keep threads and exit
/// handlers that outlive any owner.
class SharedLibrary {
public:
  /// Loads the first candidate that loads. Throws `ErrorCode::unavailable` if none does.
  explicit SharedLibrary(const std::vector<std::string>& candidates);

  /// Nothing if no candidate loads. `why_not` then has the loader's words for the first.
  static std::optional<SharedLibrary> try_load(const std::vector<std::string>& candidates,
                                               std::string& why_not);

  [[nodiscard]] bool has(const char* symbol) const;
  /// Throws if the library lacks the symbol.
  [[nodiscard]] void* find(const char* symbol) const;

  template <class Function> void bind(Function*& pointer, const char* symbol) const {
    pointer = reinterpret_cast<Function*>(find(symbol));
  }

  [[nodiscard]] const std::string& name() const { return name_; }

private:
  SharedLibrary() = default;

  void* handle_ = nullptr;
  std::string name_;
};

} // namespace rowflow::detail
