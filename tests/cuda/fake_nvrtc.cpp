#include "cuda/fake_nvrtc.hpp"

#include <nvrtc.h>

rowflow::test::FakeNvrtc fake_nvrtc;

namespace {

template <class Work> nvrtcResult nvrtc_call(Work work) {
  if (fake_nvrtc.calls++ == fake_nvrtc.failing_call) {
    return NVRTC_ERROR_OUT_OF_MEMORY;
  }
  work();
  return NVRTC_SUCCESS;
}

template <class Value> nvrtcResult answer(Value* out, Value value) {
  return nvrtc_call([&] { *out = value; });
}

} // namespace

const char* nvrtcGetErrorString(nvrtcResult /*result*/) { return "a made-up fault"; }

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *minor = 4;
  return answer(major, 11);
}

nvrtcResult nvrtcGetNumSupportedArchs(int* numArchs) { return answer(numArchs, 1); }
nvrtcResult nvrtcGetSupportedArchs(int* supportedArchs) { return answer(supportedArchs, 87); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram* /*prog*/, const char* /*src*/, const char* /*name*/,
                               int /*numHeaders*/, const char* const* /*headers*/,
                               const char* const* /*includeNames*/) {
  return nvrtc_call([] { ++fake_nvrtc.programs; });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* /*prog*/) {
  --fake_nvrtc.programs;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram /*prog*/, int /*numOptions*/,
                                const char* const* /*options*/) {
  return nvrtc_call([] {});
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram /*prog*/, size_t* logSizeRet) {
  return answer(logSizeRet, size_t{1});
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram /*prog*/, char* log) { return answer(log, '\0'); }

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram /*prog*/, size_t* cubinSizeRet) {
  return answer(cubinSizeRet, size_t{1});
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram /*prog*/, char* cubin) { return answer(cubin, 'c'); }
