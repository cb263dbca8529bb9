#pragma once

#include <functional>
#include <memory>

namespace rowflow::detail::cpu {

/// The cores that this process may use.
int available_cores();

/// The caller's thread and some of oneTBB's, which the whole process shares and which sleep when
/// they have no work.
class Workers {
public:
  explicit Workers(int count);
  ~Workers();

  /// Calls `task(index)` once for each of the first `count`, side by side as far as cores are free.
  void run(int count, const std::function<void(int)>& task);

private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

} // namespace rowflow::detail::cpu
