#pragma once

#include "cases/scene.hpp"
#include "isolation.hpp"
#include "result.hpp"

#include <rowflow/device.hpp>

#include <functional>
#include <vector>

namespace rowflow::bench {

struct Listener {
  std::function<void(const Result&)> result;
  std::function<void(const std::string&)> notice; ///< Such as that a peer is absent.
};

/// Measures the cases in order, and hands over each result as soon as it is known. A case that
/// fails gives a result with an error and the rest go on, unless it throws a `Fault`.
void run_suite(const Device& device, const std::vector<Case>& cases, Scenes& scenes,
               const Guard& guard, const Listener& listener);

} // namespace rowflow::bench
