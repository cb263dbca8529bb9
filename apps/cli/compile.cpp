#include "common/arguments.hpp"
#include "common/commands.hpp"
#include "common/ports.hpp"
#include "common/text.hpp"
#include "raw/raw_frame.hpp"

#include <rowflow/compile.hpp>

namespace rowflow::cli {
namespace {

std::int32_t architecture_from(std::string_view text) {
  constexpr std::string_view kPrefix = "sm_";
  std::int32_t architecture = 0;
  if (text.substr(0, kPrefix.size()) != kPrefix ||
      !parse_integer(text.substr(kPrefix.size()), architecture)) {
    throw UsageError(concat("--arch must be like sm_72 for Xavier, sm_87 for Orin or sm_110 for "
                            "Thor, not '",
                            text, '\''));
  }
  return architecture;
}

/// Each format at each size, where 0x0 stands for all.
std::vector<ImageInfo> frames_to_compile_for(const CompileArguments& arguments) {
  std::vector<ImageInfo> frames;
  for (const std::string& format : arguments.formats) {
    if (arguments.sizes.empty()) {
      frames.push_back(format_from(format));
    }
    for (const std::string& size : arguments.sizes) {
      frames.push_back(frame_from({format, size}));
    }
  }
  return frames;
}

CompileReport compile_for(const Chain& chain, const ImageInfo& frame, std::int32_t architecture,
                          const CompileArguments& arguments) {
  CompileOptions options;
  options.architecture = architecture;
  options.cuda_major = arguments.cuda;
  options.width = frame.width;
  options.height = frame.height;
  options.array_functions = arguments.arrays;
  try {
    return compile_kernels(chain, frame.format, arguments.folder, options);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) {
      throw UsageError(error.what());
    }
    throw;
  }
}

} // namespace

int compile_command(const CompileArguments& arguments) {
  const Chain chain = with_described_inputs(chain_from(arguments.chain), arguments.inputs);
  const std::vector<ImageInfo> frames = frames_to_compile_for(arguments);
  std::vector<std::int32_t> architectures;
  architectures.reserve(arguments.architectures.size());
  for (const std::string& text : arguments.architectures) {
    architectures.push_back(architecture_from(text));
  }

  int cuda_major = 0;
  for (const std::int32_t architecture : architectures) {
    for (const ImageInfo& frame : frames) {
      const CompileReport report = compile_for(chain, frame, architecture, arguments);
      cuda_major = report.cuda_major;
      std::cout << "sm_" << architecture << ", "
                << (frame.width > 0 ? describe(frame)
                                    : concat(to_string(frame.format), " of any size"))
                << ": " << counted(report.kernels, "kernel", "kernels") << ", " << report.compiled
                << " new" << std::endl;
    }
  }
  std::cout << "They need Rowflow " << version() << " and a driver of CUDA " << cuda_major
            << " or newer. Set ROWFLOW_KERNEL_DIR to a copy of " << arguments.folder << ".\n";
  return kSuccess;
}

} // namespace rowflow::cli
