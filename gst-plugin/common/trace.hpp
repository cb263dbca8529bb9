#pragma once

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
inline int nvtxRangePushA(const char* /*name*/) { return 0; }
inline int nvtxRangePop() { return 0; }
#endif

namespace rowflow::gst {

/// An NVTX range, which Nsight Systems shows beside the kernels. With no profiler it costs a
/// branch.
class Trace {
public:
  explicit Trace(const char* name) { nvtxRangePushA(name); }
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace() { nvtxRangePop(); }
};

} // namespace rowflow::gst
