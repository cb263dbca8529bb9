#include "stream/standard_io.hpp"

#include "common/commands.hpp"
#include "common/text.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

namespace rowflow::cli {
namespace {

constexpr const char* kCannotRead = "cannot read standard input";
constexpr const char* kCannotWrite = "cannot write to standard output";
constexpr int kNoTimeout = -1;

[[noreturn]] void fail_with_errno(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

/// Another process may have made a shared descriptor non-blocking.
bool is_worth_retrying() { return errno == EINTR || errno == EAGAIN; }

} // namespace

void Spans::add(const void* data, std::size_t size) {
  if (!empty() && static_cast<char*>(spans_.back().iov_base) + spans_.back().iov_len == data) {
    spans_.back().iov_len += size;
  } else if (size > 0) {
    spans_.push_back({const_cast<void*>(data), size});
  }
}

void Spans::skip(std::size_t bytes) {
  while (bytes > 0) {
    iovec& span = spans_[first_];
    const std::size_t part = std::min(bytes, span.iov_len);
    span = {static_cast<char*>(span.iov_base) + part, span.iov_len - part};
    first_ += span.iov_len == 0 ? 1 : 0;
    bytes -= part;
  }
}

void Spans::clear() {
  spans_.clear();
  first_ = 0;
}

int Spans::count() const {
  return static_cast<int>(std::min<std::size_t>(spans_.size() - first_, IOV_MAX));
}

void check_standard_io() {
  struct stat input {};
  struct stat output {};
  if (fstat(STDIN_FILENO, &input) != 0) {
    fail_with_errno(kCannotRead);
  }
  if (fstat(STDOUT_FILENO, &output) != 0) {
    fail_with_errno(kCannotWrite);
  }
  if (isatty(STDOUT_FILENO) != 0) {
    throw UsageError("standard output is a terminal, which raw pixels would garble. Send it to a "
                     "file or a pipe, or to /dev/null for the statistics alone.");
  }
  if (S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
    throw UsageError("standard input and standard output are the same file");
  }
  // Not refused, because a serial port is a terminal too.
  if (isatty(STDIN_FILENO) != 0) {
    print_to_stderr("reading raw rows from a terminal");
  }
}

StandardInput::StandardInput() : stop_event_(eventfd(0, EFD_CLOEXEC)) {
  if (stop_event_ < 0) {
    fail_with_errno(kCannotRead);
  }
}

StandardInput::~StandardInput() { close(stop_event_); }

std::size_t StandardInput::read_some(const Spans& spans) const {
  do {
    pollfd sources[] = {{stop_event_, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    if (poll(sources, std::size(sources), kNoTimeout) < 0) {
      continue;
    }
    if (sources[0].revents != 0) {
      return 0;
    }
    if (const ssize_t bytes = readv(STDIN_FILENO, spans.data(), spans.count()); bytes >= 0) {
      return bytes;
    }
  } while (is_worth_retrying());
  fail_with_errno(kCannotRead);
}

void StandardInput::stop() const { eventfd_write(stop_event_, 1); }

void write_to_standard_output(Spans& spans) {
  while (!spans.empty()) {
    if (const ssize_t bytes = writev(STDOUT_FILENO, spans.data(), spans.count()); bytes >= 0) {
      spans.skip(bytes);
    } else if (is_worth_retrying()) {
      pollfd output{STDOUT_FILENO, POLLOUT, 0};
      poll(&output, 1, kNoTimeout);
    } else {
      fail_with_errno(kCannotWrite);
    }
  }
  spans.clear();
}

} // namespace rowflow::cli
