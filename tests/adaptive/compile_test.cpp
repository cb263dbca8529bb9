#include "adaptive/jobs.hpp"
#include "cuda/compile.hpp"

namespace rowflow::test {
namespace {

std::vector<ChainOnFormat> jobs() {
  std::vector<ChainOnFormat> all{
      {Format::gray16, kThermalJob},   {Format::nv12, kExposureJob},
      {Format::nv12, kMotionJob},      {Format::nv12, kPrivacyJob},
      {Format::gray8, kInspectionJob}, {Format::nv12, "gaussian(5) | canny(50, 150)"}};
  for (ChainOnFormat& job : all) {
    job.chain = fitted(job.chain, {job.format, 640, 480});
  }
  return all;
}

} // namespace

TEST_CASE("Adaptive jobs compile for sm_87 with no spill") { compile(jobs(), kOrin); }
TEST_CASE("Adaptive jobs compile for sm_90 with no spill") { compile(jobs(), kHopper); }

} // namespace rowflow::test
