#pragma once

#include "backends/cpu/rows/context.hpp"
#include "graph/reduction.hpp"

#include <memory>

namespace rowflow::detail::cpu {

/// Gathers one channel's statistic apart from other threads, and adds it to the work's totals.
class Accumulator {
public:
  Accumulator() = default;
  Accumulator(const Accumulator&) = delete;
  Accumulator& operator=(const Accumulator&) = delete;
  virtual ~Accumulator() = default;

  /// One of the region's rows, counted from its top. A statistic that sees neighbours gets the rows
  /// above and below too, and can read a pixel past each end.
  virtual void add(const u8* const* rows, int line) = 0;
  virtual void end_strip() {}
  /// After this the totals of the latest work have every row that was added.
  virtual void flush() = 0;
};

/// The channel's totals begin at word `first_word` of the work's.
std::unique_ptr<Accumulator> make_accumulator(Context& context, const Reduction& reduction,
                                              SampleType type, std::size_t first_word);

} // namespace rowflow::detail::cpu
