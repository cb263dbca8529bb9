#include "cases/catalogue.hpp"
#include "measure.hpp"
#include "suite.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#ifdef ROWFLOW_HAS_CUDA
#include "cuda/compile.hpp"
#include "gpu/yardsticks.hpp"
#endif

namespace rowflow::bench {
namespace {

Case on_cpu(const std::string& chain, Subject subject = Subject::chain) {
  return {"test", chain, chain, {Format::gray8, 96, 64}, Memory::host, subject, Pace::waited};
}

/// Measures `chain` on the CPU, against the reference's result for `expected_chain`.
Result measure_against(const std::string& chain, const std::string& expected_chain,
                       const Guard& guard = {}) {
  const Device cpu = Device::open(Backend::cpu);
  const Case spec = on_cpu(chain);
  Scenes scenes;
  const std::unique_ptr<Task> task = make_chain_task(cpu, spec, scenes.of(spec.scene, spec.input));
  task->expected = compute_expected(Chain::parse(expected_chain), task->input, std::nullopt);
  return measure(cpu, *make_rig(cpu), *task, guard);
}

std::vector<Result> results_of(const Device& device, const std::vector<Case>& cases) {
  std::vector<Result> results;
  Scenes scenes;
  run_suite(device, cases, scenes, {},
            {[&](const Result& result) { results.push_back(result); }, [](const std::string&) {}});
  return results;
}

/// Runs the cases that a filter selects, on small frames.
std::vector<Result> require_all_timed(const Device& device, const std::string& filter,
                                      bool managed = false) {
  const std::vector<Case> cases =
      select(all_cases(device.backend(), {kSmallestSize, false, managed}), {filter});
  REQUIRE_FALSE(cases.empty());
  std::vector<Result> results = results_of(device, cases);
  REQUIRE(results.size() == cases.size());
  for (const Result& result : results) {
    INFO(label(result.spec));
    CHECK_THAT(result.error, Catch::Matchers::Equals(""));
    CHECK(result.timing.median_us > 0);
  }
  return results;
}

} // namespace

TEST_CASE("a right result is timed beside a copy of the bytes that it moves") {
  const auto [chain, bytes] =
      GENERATE(table<std::string, std::size_t>({{"blur", 2 * 96 * 64},
                                                {"copy", 2 * 96 * 64},
                                                {"histogram", 96 * 64},
                                                {"crop(1, 1, 10, 20)", 2 * 10 * 20}}));
  const Result result = measure_against(chain, chain);
  REQUIRE(result.error.empty());
  CHECK(result.bytes_moved == bytes);
  CHECK(result.only_reads == (chain == "histogram"));
  CHECK(result.timing.median_us > 0);
  CHECK(result.copy_us > 0);
}

TEST_CASE("a wrong image or statistic is reported and not timed") {
  const Result image = measure_against("blur", "sharpen");
  CHECK_THAT(image.error, test::mentions("samples differ"));
  CHECK_FALSE(image.copy_us);

  const Result statistic = measure_against("measure | invert", "invert | measure");
  CHECK_THAT(statistic.error, test::mentions("measure.max differs"));
  CHECK_FALSE(statistic.copy_us);
}

TEST_CASE("a peer is checked and timed, and its fault stays on its own row") {
  const Result sound = measure_against("sobel", "sobel");
  REQUIRE(sound.peers.at(0).name == "scalar");
  CHECK_THAT(sound.peers[0].problem, Catch::Matchers::Equals(""));
  CHECK(sound.peers[0].us > 0);

  const Guard after_crash(-1, {{"scalar one CPU core on gray8", "Killed"}});
  const Result faulty = measure_against("sobel", "sobel", after_crash);
  CHECK(faulty.timing.median_us > 0);
  REQUIRE(faulty.peers.at(0).name == "scalar");
  CHECK_THAT(faulty.peers[0].problem, test::mentions("Killed"));
  CHECK_FALSE(faulty.peers[0].us);
}

TEST_CASE("the suite goes on past a case that fails") {
  const std::vector<Result> results =
      results_of(Device::open(Backend::cpu), {on_cpu("blur", Subject::planning),
                                              on_cpu("crop(90, 0, 10, 10)"), on_cpu("invert")});
  REQUIRE(results.size() == 3);
  CHECK(results[0].first_us > 0);
  CHECK_THAT(results[1].error, test::mentions("crop"));
  CHECK(results[2].copy_us > 0);
}

TEST_CASE("the array functions and the statistics are measured with no GPU") {
  require_all_timed(Device::open(Backend::cpu), "arrays: or statistics:");
}

TEST_CASE("OpenCV has a way to the reference's result for each operator") {
  const Device cpu = open_device(Backend::cpu);
  if (!make_rig(cpu)->absent_peers().empty()) {
    return test::skip("this build has no OpenCV");
  }
  for (const Result& result : require_all_timed(
           cpu, "operators: or formats: or masks: or statistics: or chains: gray8 host")) {
    INFO(label(result.spec));
    REQUIRE_FALSE(result.peers.empty());
    CHECK(result.peers.back().name == "opencv");
    CHECK_THAT(result.peers.back().problem, Catch::Matchers::Equals(""));
  }
}

TEST_CASE("the camera's cases are right, and OpenCV has a way to each but malvar and packed raw") {
  const Device cpu = open_device(Backend::cpu);
  const std::vector<Result> results = require_all_timed(cpu, "camera:");
  if (!make_rig(cpu)->absent_peers().empty()) {
    return test::skip("this build has no OpenCV");
  }
  for (const Result& result : results) {
    INFO(label(result.spec));
    REQUIRE(result.peers.empty() == (result.spec.name.find("malvar") != std::string::npos ||
                                     result.spec.name == kPackedRaw));
    for (const PeerResult& peer : result.peers) {
      CHECK_THAT(peer.problem, Catch::Matchers::Equals(""));
      CHECK(peer.passed_over.empty());
      CHECK(peer.calls > 0U);
    }
  }
  CHECK(results.at(0).peers.at(0).calls == 7U);
  CHECK(results.at(1).peers.at(0).calls == 2U);
  CHECK(results.at(2).peers.at(0).calls == 8U);
}

TEST_CASE("the adaptive cases are right, and OpenCV has a way to each operator") {
  const Device cpu = open_device(Backend::cpu);
  const std::vector<Result> results = require_all_timed(cpu, "adaptive:");
  if (!make_rig(cpu)->absent_peers().empty()) {
    return test::skip("this build has no OpenCV");
  }
  for (const Result& result : results) {
    if (result.spec.name == result.spec.chain) {
      INFO(label(result.spec));
      REQUIRE(result.peers.size() == 1);
      CHECK_THAT(result.peers[0].problem, Catch::Matchers::Equals(""));
    }
  }
}

TEST_CASE("the graphs are right, a picture's bytes count, and OpenCV has right ways to each") {
  const Device cpu = open_device(Backend::cpu);
  const std::vector<Result> results = require_all_timed(cpu, "graphs:");
  REQUIRE(results.size() == 6);
  CHECK(results.back().bytes_moved == 3U * kSmallestSize.width * kSmallestSize.height);
  if (!make_rig(cpu)->absent_peers().empty()) {
    return test::skip("this build has no OpenCV");
  }
  for (const Result& result : results) {
    INFO(label(result.spec));
    REQUIRE(result.peers.size() == 1);
    CHECK_THAT(result.peers[0].problem, Catch::Matchers::Equals(""));
    CHECK(result.peers[0].passed_over.empty());
  }
}

TEST_CASE("each example is timed, with its pictures and its further ports") {
  require_all_timed(open_device(Backend::cpu), "examples:");
  CHECK_THAT(measure_against("blur | output(a) | gain(0)", "sobel | output(a) | gain(0)").error,
             test::mentions("output a"));
}

TEST_CASE("a peer's way that fails is told of beside the way that stands for it") {
  const Device cpu = open_device(Backend::cpu);
  if (!make_rig(cpu)->absent_peers().empty()) {
    return test::skip("this build has no OpenCV");
  }
  const std::string failing = GENERATE("add", "convertTo");
  const Guard after_crash(-1, {{"opencv " + failing + " on gray8", "Killed"}});
  const PeerResult peer = measure_against(kBrighten, kBrighten, after_crash).peers.at(0);
  CHECK(peer.way != failing);
  CHECK(peer.us > 0);
  REQUIRE(peer.passed_over.size() == 1);
  CHECK_THAT(peer.passed_over[0], test::mentions(failing + ": ") && test::mentions("Killed"));
}

TEST_CASE("streams and the plain loops are measured with no GPU") {
  require_all_timed(Device::open(Backend::cpu), "streams:");
}

TEST_CASE("a stream's wrong row is not timed") {
  const Device cpu = Device::open(Backend::cpu);
  Case spec = on_cpu("blur");
  spec.stream = {GENERATE(StreamUse::row, StreamUse::rate), StreamUse::cpu};
  Scenes scenes;
  const std::unique_ptr<Task> task = make_chain_task(cpu, spec, scenes.of(spec.scene, spec.input));
  task->expected = compute_expected(Chain::parse("sharpen"), task->input, std::nullopt);
  CHECK_THROWS_WITH(measure(cpu, *make_rig(cpu), *task, {}), test::mentions("row 0 differs"));
}

TEST_CASE("on a GPU the textbook kernels and the scalar loop give the reference's Sobel", "[gpu]") {
  const std::optional<Device> gpu = test::open_gpu();
  if (!gpu) {
    return;
  }
  const Result sobel =
      results_of(*gpu, {{"test", "sobel", "sobel", {Format::gray8, 333, 101}}}).at(0);
  CHECK_THAT(sobel.error, Catch::Matchers::Equals(""));
  CHECK(sobel.launches == 1U);
  int right = 0;
  for (const PeerResult& peer : sobel.peers) {
    right += peer.name != "npp" && peer.problem.empty() && peer.us ? 1 : 0;
  }
  CHECK(right == 3);
}

TEST_CASE("on a GPU every transfer, tile and reduction of the memory section is right", "[gpu]") {
  if (const std::optional<Device> gpu = test::open_gpu()) {
    require_all_timed(*gpu, "memory:");
  }
}

TEST_CASE("on a GPU a peer's large answer outlives its timing", "[gpu]") {
  if (const std::optional<Device> gpu = test::open_gpu()) {
    const Result result = require_all_timed(*gpu, "2^20").at(0);
    for (const PeerResult& peer : result.peers) {
      CHECK_THAT(peer.problem, Catch::Matchers::Equals(""));
    }
  }
}

TEST_CASE("the benchmark's cases in managed memory are right", "[gpu][managed]") {
  if (const std::optional<Device> gpu = test::open_gpu()) {
    require_all_timed(*gpu, "managed", true);
  }
}

#ifdef ROWFLOW_HAS_CUDA
TEST_CASE("the benchmark's own kernels compile without spills for Orin and Hopper") {
  test::compile_strictly(yardstick_source(), GENERATE(test::kOrin, test::kHopper));
}
#endif

} // namespace rowflow::bench
