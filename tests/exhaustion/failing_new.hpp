#pragma once

#include <cstdint>

namespace rowflow::test {

/// While it lives, `operator new` succeeds `successes` times, fails `failures` times, and then
/// succeeds again, on whichever threads call it.
class FailingNew {
public:
  FailingNew(std::int64_t successes, std::int64_t failures);
  FailingNew(const FailingNew&) = delete;
  FailingNew& operator=(const FailingNew&) = delete;
  ~FailingNew();

  [[nodiscard]] bool has_failed() const;
};

} // namespace rowflow::test
