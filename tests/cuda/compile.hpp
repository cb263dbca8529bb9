#pragma once

#include "backends/cuda/cache/nvrtc.hpp"
#include "backends/cuda/codegen/lowering.hpp"
#include "support/catch.hpp"
#include "support/passes.hpp"

namespace rowflow::test {

inline constexpr int kOrin = 87;
inline constexpr int kHopper = 90;
/// The oldest that CUDA 13 still compiles for. It stands in for Xavier's sm_72.
inline constexpr int kTuring = 75;

struct ChainOnFormat {
  Format format;
  std::string chain;
};

/// An array that is not in registers is as slow as a spill, so both are errors.
inline void compile_strictly(const std::string& source, int architecture) {
  INFO(source);
  const std::string cubin = detail::cuda::compile_cubin(
      source, architecture,
      {"--ptxas-options=--warn-on-spills", "--ptxas-options=--warn-on-local-memory-usage",
       "--ptxas-options=--warning-as-error"});
  CHECK(cubin.substr(1, 3) == "ELF");
}

inline void compile(const std::vector<ChainOnFormat>& subjects, int architecture,
                    detail::cuda::Feed feed = detail::cuda::Feed::frames) {
  for (const ChainOnFormat& subject : subjects) {
    for (const detail::Pass& pass : passes_of(subject.chain, {subject.format, 640, 480})) {
      if (pass.front().as<detail::Transpose>() != nullptr) {
        continue; // Its kernels are the array functions', and are checked with them.
      }
      if (detail::cuda::runs_alone(pass)) {
        CHECK_NOTHROW(
            compile_strictly(detail::cuda::standalone_sources(pass.front()).at(0), architecture));
        continue;
      }
      const detail::cuda::Program program(pass, feed);
      CHECK_NOTHROW(compile_strictly(program.aligned_source, architecture));
      CHECK_NOTHROW(compile_strictly(program.general_source, architecture));
    }
  }
}

} // namespace rowflow::test
