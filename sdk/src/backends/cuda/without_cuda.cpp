// Stands in for the cuda back end in a CPU-only build.

#include "backends/engine.hpp"
#include "common/edge.hpp"

#include <rowflow/compile.hpp>

namespace rowflow::detail {
namespace {

constexpr const char* kReason = "this build of Rowflow has no CUDA back end. Build it again where "
                                "CMake finds cuda.h and nvrtc.h.";

} // namespace

std::shared_ptr<Engine> try_open_cuda(const DeviceOptions& /*options*/, std::string& why_not) {
  why_not = kReason;
  return nullptr;
}

std::vector<Finding> diagnose_cuda() { return {{"CUDA", false, kReason}}; }

} // namespace rowflow::detail

rowflow::CompileReport rowflow::compile_kernels(const Chain& /*chain*/, Format /*input*/,
                                                const std::string& /*folder*/,
                                                const CompileOptions& /*options*/) try {
  throw Error(ErrorCode::unavailable, detail::kReason);
} catch (const std::exception&) {
  rowflow::detail::rethrow_at_edge();
}
