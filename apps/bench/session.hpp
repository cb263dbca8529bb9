#pragma once

#include "cases/catalogue.hpp"
#include "report/row.hpp"

#include <functional>

namespace rowflow::bench {

struct Request {
  std::vector<std::string> filters;
  std::optional<Size> size;
  std::string photo;
  bool managed = false;
  Backend backend = Backend::automatic;
};

/// The cases that a request selects on a back end.
std::vector<Case> cases_for(const Request& request, Backend backend);

/// Measures them on the request's device, in child processes, and hands over each row as soon as
/// it is known. Notices go to standard error. Call it before opening a GPU or starting a thread.
void run_session(const Request& request, const std::function<void(const Row&)>& report);

} // namespace rowflow::bench
