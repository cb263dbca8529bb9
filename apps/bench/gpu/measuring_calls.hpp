#pragma once

#include "backends/cuda/driver/driver.hpp"

#include <cstddef>

namespace rowflow::bench {

/// The driver calls that measuring needs and the SDK does not, as CUDA 11.4 has them.
class MeasuringCalls {
  template <class... Arguments> using Call = detail::cuda::Call<Arguments...>;

  detail::cuda::SymbolFinder find_ = detail::cuda::installed_driver();

public:
  MeasuringCalls() = default;
  MeasuringCalls(const MeasuringCalls&) = delete;
  MeasuringCalls& operator=(const MeasuringCalls&) = delete;

  Call<std::size_t*, std::size_t*> get_memory{find_, "cuMemGetInfo_v2"};
  Call<CUdeviceptr, CUdeviceptr, std::size_t, CUstream> copy{find_, "cuMemcpyAsync"};
  Call<float*, CUevent, CUevent> get_elapsed_ms{find_, "cuEventElapsedTime"};

  Call<CUstream, CUstreamCaptureMode> begin_capture{find_, "cuStreamBeginCapture_v2"};
  Call<CUstream, CUgraph*> end_capture{find_, "cuStreamEndCapture"};
  Call<CUgraph> destroy_graph{find_, "cuGraphDestroy"};
  Call<CUgraphExec*, CUgraph, unsigned long long> instantiate{find_, "cuGraphInstantiateWithFlags"};
  Call<CUgraphExec, CUstream> launch_graph{find_, "cuGraphLaunch"};
  Call<CUgraphExec> destroy_graph_exec{find_, "cuGraphExecDestroy"};
};

} // namespace rowflow::bench
