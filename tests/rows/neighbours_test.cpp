// A resident kernel must not hold up the rest of its process. The limit here is a promise of
// liveness, and far from what the calls take.

#include "backends/cuda/driver/memory.hpp"
#include "rows/each_mode.hpp"
#include "rows/scroll.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace rowflow::test {
namespace {

using namespace std::chrono_literals;
using namespace detail::cuda;

constexpr double kLimitMilliseconds = 100;
constexpr const char* kPollingChain = "blur | sobel | threshold(40)";
constexpr ImageInfo kInfo{Format::gray8, 2400, 1000};

template <class Work> double milliseconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Keeps a resident kernel busy from a thread of its own, and checks every row.
class Traffic {
public:
  explicit Traffic(const Device& device)
      : stream_(device, Chain::parse(kPollingChain), kInfo,
                options_for(StreamMode::resident, true)),
        thread_(std::async(std::launch::async, [this] { run(); })) {}
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;
  ~Traffic() { stream_.cancel(); }

  /// Whether more rows come out, with none wrong or lost so far.
  [[nodiscard]] bool flows() const {
    const std::int64_t before = right_rows_;
    while (right_rows_ < before + 100) {
      if (thread_.wait_for(100us) == std::future_status::ready) {
        return false;
      }
    }
    return true;
  }

private:
  void run() {
    std::int64_t y = 0;
    while (true) {
      while (y <= right_rows_ + stream_.radius() && !stream_.cancelled()) {
        y += scroll_.feed(stream_, y, 1);
      }
      const FinishedRows rows = stream_.take(1, kPatience);
      if (!rows || rows.y != right_rows_ || scroll_.count_wrong(rows) > 0) {
        return;
      }
      stream_.release();
      ++right_rows_;
    }
  }

  Scroll scroll_{kPollingChain, kInfo.width};
  RowStream stream_;
  std::atomic<std::int64_t> right_rows_{0};
  std::future<void> thread_;
};

} // namespace

TEST_CASE("cuda: calls that need an idle GPU get through beside a busy resident kernel",
          "[gpu][alone]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const SymbolFinder find = installed_driver();
    const auto context = std::make_shared<const Context>(find, DeviceOptions());
    const Context::Scope scope(*context);
    Random random(1);
    Image input(*gpu, {Format::gray8, 64, 64});
    Image output(*gpu, input.info());
    copy(*gpu, make_image(input.info(), Content::noise, random), input);
    std::optional<Filter> filter;
    const auto run_new_kernel = [&] {
      filter.emplace(*gpu, Chain::parse("emboss"), input.info()).run(input, output);
    };
    run_new_kernel(); // So that it is in the cache. Each filter loads it anew.

    const Traffic traffic(*gpu);
    for (int round = 0; round < 10; ++round) {
      for (const Memory memory : {Memory::device, Memory::mapped}) {
        detail::Allocation allocation = allocate(*context, 32 << 20, memory);
        REQUIRE(traffic.flows());
        CHECK(milliseconds_for([&] { allocation = {}; }) < kLimitMilliseconds);
      }
      REQUIRE(traffic.flows());
      CHECK(milliseconds_for(Call<>(find, "cuCtxSynchronize")) < kLimitMilliseconds);

      filter.reset();
      REQUIRE(traffic.flows());
      CHECK(milliseconds_for(run_new_kernel) < kLimitMilliseconds);
      CHECK(differences(output, run_reference("emboss", input)) == kNoFault);
    }
    CHECK(traffic.flows());
  }
}

TEST_CASE("cuda: a resident kernel with no rows leaves, and comes back for more", "[gpu][alone]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const SymbolFinder find = installed_driver();
    const auto context = std::make_shared<const Context>(find, DeviceOptions());
    const Context::Scope scope(*context);
    const Scroll scroll(kPollingChain, kInfo.width);
    RowStream stream(*gpu, Chain::parse(kPollingChain), kInfo, options_for(StreamMode::resident));
    int y = scroll.feed(stream, 0, stream.radius());
    for (int round = 0; round < 20; ++round) {
      y += scroll.feed(stream, y, 1);
      const FinishedRows rows = stream.take(1, kPatience);
      REQUIRE((rows && rows.y == round));
      CHECK(scroll.count_wrong(rows) == 0);
      CHECK(milliseconds_for(Call<>(find, "cuCtxSynchronize")) < kLimitMilliseconds);
    }
  }
}

TEST_CASE("cuda: a stream is destroyed promptly in mid-frame", "[gpu][alone]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const Scroll scroll(kPollingChain, kInfo.width);
    for (const StreamMode mode : kStreamModes) {
      for (int rows = 1; rows < 200; rows *= 3) {
        std::optional<RowStream> stream;
        stream.emplace(*gpu, Chain::parse(kPollingChain), kInfo, options_for(mode));
        REQUIRE(scroll.feed(*stream, 0, rows) == rows);
        CHECK(milliseconds_for([&] { stream.reset(); }) < kLimitMilliseconds);
      }
    }
  }
}

} // namespace rowflow::test
