#include "stream/interruption.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace rowflow::cli {
namespace {

constexpr unsigned kGraceSeconds = 2;

std::atomic<const StandardInput*> input_to_stop{nullptr};
std::atomic<int> caught_signal{0};

void end_input(int signal) {
  const int interrupted_errno = errno;
  if (caught_signal.exchange(signal) == 0) {
    input_to_stop.load()->stop();
    alarm(kGraceSeconds);
  }
  errno = interrupted_errno;
}

/// A shell knows that a command was interrupted only if it dies of the signal.
void die(int alarm_signal) {
  const int cause = caught_signal != 0 ? caught_signal.load() : alarm_signal;
  std::signal(cause, SIG_DFL);
  std::raise(cause);
}

} // namespace

Interruption::Interruption(const StandardInput& input) {
  input_to_stop = &input;
  handle(SIGALRM, die);
  handle(SIGINT, end_input);
  handle(SIGTERM, end_input);
}

Interruption::~Interruption() {
  for (const auto& [signal, action] : replaced_) {
    sigaction(signal, &action, nullptr);
  }
  if (happened()) {
    std::raise(caught_signal);
  }
}

bool Interruption::happened() { return caught_signal != 0; }

void Interruption::handle(int signal, void (*handler)(int)) {
  struct sigaction& before = replaced_[signal];
  sigaction(signal, nullptr, &before);
  // A script's background jobs ignore the Ctrl-C that is meant for its foreground.
  if (signal == SIGINT && before.sa_handler == SIG_IGN) {
    return;
  }
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

} // namespace rowflow::cli
