#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "gpu/yardsticks.hpp"
#include "streams/streams.hpp"

#include <atomic>

namespace rowflow::bench {
namespace {

constexpr std::size_t kLineBytes = 128;

class Echo final : public RowFilter {
public:
  Echo(const Device& device, const Gpu& gpu, const Yardsticks& yardsticks, int width)
      : gpu_(gpu), yardsticks_(yardsticks),
        row_bytes_(detail::round_up<std::size_t>(width, kLineBytes)),
        memory_(device, 2 * (kLineBytes + row_bytes_), Memory::mapped),
        rows_in_(new (memory_.data()) Counter(0)),
        rows_out_(new (memory_.data() + kLineBytes) Counter(0)) {}

  ~Echo() override {
    dismiss();
    gpu_.driver().wait_for_stream.unchecked(gpu_.stream());
  }

  [[nodiscard]] int radius() const override { return 0; }

  std::uint8_t* slot() override {
    if (committed_ == 0) {
      *rows_in_ = *rows_out_ = 0;
      yardsticks_.echo(rows_in_, rows_out_, input(), input() + row_bytes_, row_bytes_);
    }
    return input();
  }

  void commit() override { rows_in_->store(++committed_, std::memory_order_release); }

  const std::uint8_t* take() override {
    const auto deadline = std::chrono::steady_clock::now() + kRowPatience;
    while (rows_out_->load(std::memory_order_acquire) != committed_) {
      if (std::chrono::steady_clock::now() > deadline) {
        detail::fail(ErrorCode::device_failure, "the echo kernel does not answer");
      }
    }
    return input() + row_bytes_;
  }

  void rest() override {
    dismiss();
    gpu_.finish();
    committed_ = 0;
  }

private:
  using Counter = std::atomic<std::uint32_t>;

  std::uint8_t* input() { return memory_.data() + 2 * kLineBytes; }
  /// The kernel leaves at any count but the next.
  void dismiss() { *rows_in_ = committed_ + 3; }

  const Gpu& gpu_;
  const Yardsticks& yardsticks_;
  std::size_t row_bytes_;
  Buffer memory_;
  Counter* rows_in_;
  Counter* rows_out_;
  std::uint32_t committed_ = 0;
};

} // namespace

std::unique_ptr<RowFilter> make_echo(const Device& device, const Gpu& gpu,
                                     const Yardsticks& yardsticks, int width) {
  return std::make_unique<Echo>(device, gpu, yardsticks, width);
}

} // namespace rowflow::bench
