#pragma once

// Standard input and output with no buffer in between.

#include <sys/uio.h>

#include <cstddef>
#include <vector>

namespace rowflow::cli {

/// Pieces of memory that one system call fills or empties, in order.
class Spans {
public:
  void add(const void* data, std::size_t size);
  /// Drops the first bytes.
  void skip(std::size_t bytes);
  void clear();

  [[nodiscard]] bool empty() const { return first_ == spans_.size(); }
  [[nodiscard]] const iovec* data() const { return spans_.data() + first_; }
  /// No more than a system call takes.
  [[nodiscard]] int count() const;

private:
  std::vector<iovec> spans_;
  std::size_t first_ = 0;
};

/// Throws if either is closed, if the output is a terminal, or if both are one file. It must come
/// before anything is opened, which would take a closed one's number.
void check_standard_io();

class StandardInput {
public:
  StandardInput();
  StandardInput(const StandardInput&) = delete;
  StandardInput& operator=(const StandardInput&) = delete;
  ~StandardInput();

  /// Waits for the first byte, and returns how many were there. 0 means the end, or `stop`.
  [[nodiscard]] std::size_t read_some(const Spans& spans) const;
  /// Ends the input here. Any thread may call, and so may a signal handler.
  void stop() const;

private:
  int stop_event_;
};

/// Writes all of `spans`, which leaves it empty.
void write_to_standard_output(Spans& spans);

} // namespace rowflow::cli
