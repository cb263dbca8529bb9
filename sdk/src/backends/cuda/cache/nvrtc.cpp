#include "backends/cuda/cache/nvrtc.hpp"

#include "backends/cuda/cache/kernel_headers.hpp"
#include "backends/cuda/driver/driver.hpp"
#include "common/text.hpp"

#include <nvrtc.h>

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

SharedLibrary load_nvrtc(int driver_major) {
  std::string why_not;
  if (std::optional<SharedLibrary> library = try_load_nvrtc(driver_major, why_not)) {
    return *library;
  }
  throw Error(ErrorCode::unavailable, why_not);
}

ErrorCode code_for(nvrtcResult status, ErrorCode otherwise) {
  return status == NVRTC_ERROR_OUT_OF_MEMORY ? ErrorCode::out_of_memory : otherwise;
}

} // namespace

struct NvrtcCalls {
  explicit NvrtcCalls(int driver_major) : library(load_nvrtc(driver_major)) {}

  template <class Function> Function* bind(const char* symbol) const {
    return reinterpret_cast<Function*>(library.find(symbol));
  }

  void check(nvrtcResult status) const {
    if (status != NVRTC_SUCCESS) {
      fail(code_for(status, ErrorCode::device_failure), "NVRTC failed: ", error_string(status));
    }
  }

  SharedLibrary library;
// NOLINTNEXTLINE(bugprone-macro-parentheses): `member` is being declared.
#define ROWFLOW_BIND(member, symbol) decltype(&(symbol)) member = bind<decltype(symbol)>(#symbol)
  ROWFLOW_BIND(version, nvrtcVersion);
  ROWFLOW_BIND(error_string, nvrtcGetErrorString);
  ROWFLOW_BIND(count_architectures, nvrtcGetNumSupportedArchs);
  ROWFLOW_BIND(list_architectures, nvrtcGetSupportedArchs);
  ROWFLOW_BIND(create, nvrtcCreateProgram);
  ROWFLOW_BIND(destroy, nvrtcDestroyProgram);
  ROWFLOW_BIND(compile, nvrtcCompileProgram);
  ROWFLOW_BIND(log_size, nvrtcGetProgramLogSize);
  ROWFLOW_BIND(log, nvrtcGetProgramLog);
  ROWFLOW_BIND(cubin_size, nvrtcGetCUBINSize);
  ROWFLOW_BIND(cubin, nvrtcGetCUBIN);
#undef ROWFLOW_BIND
};

namespace {

class Compilation {
public:
  Compilation(const NvrtcCalls& api, const std::string& source) : api_(api) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const KernelHeader& header : kernel_headers()) {
      names.push_back(header.name);
      texts.push_back(header.text);
    }
    api_.check(api_.create(&handle_, source.c_str(), "pass.cu", static_cast<int>(names.size()),
                           texts.data(), names.data()));
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() { api_.destroy(&handle_); }

  nvrtcResult compile(const std::vector<std::string>& options) {
    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) {
      words.push_back(option.c_str());
    }
    return api_.compile(handle_, static_cast<int>(words.size()), words.data());
  }

  [[nodiscard]] std::string log() const {
    std::string text = read(api_.log_size, api_.log);
    return text.erase(text.find_last_not_of(std::string_view("\n\0", 2)) + 1);
  }
  [[nodiscard]] std::string cubin() const { return read(api_.cubin_size, api_.cubin); }

private:
  template <class GetSize, class Get> std::string read(GetSize get_size, Get get) const {
    std::size_t size = 0;
    api_.check(get_size(handle_, &size));
    std::string bytes(size, '\0');
    api_.check(get(handle_, bytes.data()));
    return bytes;
  }

  const NvrtcCalls& api_;
  nvrtcProgram handle_ = nullptr;
};

} // namespace

int newest_usable_major() {
  static const int major = [] {
    std::string ignored;
    const SymbolFinder driver = try_installed_driver(ignored);
    try {
      return driver ? cuda_version(Driver(driver)) / 1000 : kNewestCudaMajor;
    } catch (const Error&) {
      return kNewestCudaMajor;
    }
  }();
  return major;
}

Compiler::Compiler(int driver_major)
    : driver_major_(driver_major), api_(std::make_shared<const NvrtcCalls>(driver_major)) {
  int major = 0;
  int minor = 0;
  api_->check(api_->version(&major, &minor));
  version_ = 1000 * major + 10 * minor;
  preload_builtins(api_->library, version_);
}

std::string Compiler::describe() const {
  return concat(version_text(version_), " (", api_->library.name(), ')');
}

void Compiler::require_support(int architecture) const {
  if (version_ / 1000 > driver_major_) {
    fail(ErrorCode::unavailable, "NVRTC ", describe(),
         " is newer than the driver, which runs CUDA ", driver_major_,
         ". Update the driver, or set ROWFLOW_NVRTC to an older library.");
  }
  int count = 0;
  api_->check(api_->count_architectures(&count));
  std::vector<int> known(count);
  api_->check(api_->list_architectures(known.data()));
  if (std::find(known.begin(), known.end(), architecture) == known.end()) {
    fail(ErrorCode::unavailable, "NVRTC ", describe(), " cannot compile for sm_", architecture,
         ". Set ROWFLOW_NVRTC to the library of ",
         architecture < known.front() ? "an older" : "a newer", " CUDA release.");
  }
}

std::vector<std::string> compile_options(int architecture) {
  // A contracted multiply and add rounds once where the operators' definitions round twice.
  return {concat("--gpu-architecture=sm_", architecture), "--std=c++17", "--fmad=false",
          "--device-as-default-execution-space"};
}

std::string Compiler::compile(const std::string& source, int architecture,
                              const std::vector<std::string>& more_options) const {
  require_support(architecture);
  std::vector<std::string> options = compile_options(architecture);
  options.insert(options.end(), more_options.begin(), more_options.end());
  Compilation program(*api_, source);
  const nvrtcResult status = program.compile(options);
  if (status != NVRTC_SUCCESS) {
    fail(status == NVRTC_ERROR_COMPILATION ? ErrorCode::internal
                                           : code_for(status, ErrorCode::unavailable),
         "NVRTC ", describe(), " failed with ", api_->error_string(status), ":\n", program.log());
  }
  return program.cubin();
}

std::string compile_cubin(const std::string& source, int architecture,
                          const std::vector<std::string>& more_options) {
  return Compiler(newest_usable_major()).compile(source, architecture, more_options);
}

} // namespace rowflow::detail::cuda
