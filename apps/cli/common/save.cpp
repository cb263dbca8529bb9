#include "common/destinations.hpp"

#include <atomic>
#include <csignal>

namespace rowflow::cli {
namespace {

std::atomic<int> held_signal{0};

/// A handler, not a mask: CUDA's threads would take a signal that this thread blocked.
class SignalHold {
public:
  explicit SignalHold(int signal)
      : signal_(signal), previous_(std::signal(signal, [](int got) { held_signal = got; })) {}
  SignalHold(const SignalHold&) = delete;
  SignalHold& operator=(const SignalHold&) = delete;
  ~SignalHold() {
    std::signal(signal_, previous_);
    if (held_signal == signal_) {
      held_signal = 0;
      std::raise(signal_);
    }
  }

private:
  int signal_;
  void (*previous_)(int);
};

} // namespace

void save_uninterrupted(const ConstImageView& image, const std::string& path, IfExists if_exists,
                        const std::optional<TensorInfo>& tensor) {
  const SignalHold interrupt(SIGINT);
  const SignalHold terminate(SIGTERM);
  const SignalHold hang_up(SIGHUP);
  tensor ? save_tensor(*tensor, image, path, if_exists) : save(image, path, if_exists);
}

} // namespace rowflow::cli
