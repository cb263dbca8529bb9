#pragma once

#include "backends/job.hpp"
#include "graph/graph.hpp"
#include "graph/regions.hpp"
#include "image/allocation.hpp"

#include <rowflow/filter.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// What a back end provides. The public classes check their arguments and then call these.

namespace rowflow::detail {

class ArrayExecutor;
class Importer;
class RowExecutor;
struct RowJob;

/// A submitted job, which a ticket holds. Executors reuse the frames that no ticket holds.
class Frame {
public:
  Frame() = default;
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  virtual ~Frame() = default;

  [[nodiscard]] virtual bool ready() = 0;
  /// Waits, and delivers the output. Calling it again does no more.
  virtual void finish() = 0;
  /// Whether the output reaches the caller only through `finish`.
  [[nodiscard]] virtual bool owes_output() const = 0;
  /// Valid after `finish`.
  [[nodiscard]] virtual const std::uint64_t* totals() const = 0;

  RunReport report;
  /// Says what the totals mean, even once the filter is gone.
  std::shared_ptr<const Graph> graph;
  std::atomic<bool> held{false};
};

/// A frame that no ticket holds. The pool grows to the most tickets ever held at once.
template <class Kind, class Make>
std::shared_ptr<Kind> spare_frame(std::vector<std::shared_ptr<Kind>>& pool, Make make) {
  for (const std::shared_ptr<Kind>& frame : pool) {
    if (!frame->held.load(std::memory_order_acquire)) {
      return frame;
    }
  }
  return pool.emplace_back(make());
}

/// Runs one chain on frames of one format and size.
class Executor {
public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual std::shared_ptr<Frame> submit(const Job& job) = 0;
  /// Prepares for input of this kind, as its first frame otherwise does.
  virtual void expect(Memory /*input*/) {}
  /// Takes a graph that differs only in adjustable parameters.
  virtual void set_parameters(std::shared_ptr<const Graph> graph) = 0;
  /// Waits for every frame in flight.
  virtual void drain() = 0;
  /// The next frame is the first of a sequence. None may be in flight.
  virtual void forget() = 0;
  [[nodiscard]] virtual int compiles() const = 0;
};

/// An open back end.
class Engine {
public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual const std::string& name() const = 0;
  /// Null for a CPU back end.
  [[nodiscard]] virtual const Importer* importer() const { return nullptr; }
  virtual Allocation allocate(std::size_t size, Memory memory) = 0;
  virtual void copy(const ConstImageView& from, const ImageView& to) = 0;
  virtual std::unique_ptr<Executor> prepare(std::shared_ptr<const Graph> graph) = 0;
  virtual std::unique_ptr<RowExecutor> prepare_rows(const RowJob& job) = 0;
  /// `stream` is the caller's, if it gave one.
  virtual std::unique_ptr<ArrayExecutor> prepare_arrays(std::optional<void*> stream) = 0;
};

std::shared_ptr<Engine> open_reference();
/// Throws `ErrorCode::unavailable` on a processor with none of the instruction sets.
std::shared_ptr<Engine> open_cpu(const DeviceOptions& options);

/// Null if a library is missing, as on most machines, and `why_not` then has the cause and the
/// cure. Throws them if the driver or the GPU is at fault.
std::shared_ptr<Engine> try_open_cuda(const DeviceOptions& options, std::string& why_not);
std::vector<Finding> diagnose_cuda();
/// Nothing, on a machine that is no Jetson and has no NVMM.
std::vector<Finding> diagnose_nvmm();

template <class Look> Finding look_at(std::string subject, Look look) {
  try {
    return {subject, true, look()};
  } catch (const Error& error) {
    return {std::move(subject), false, error.what()};
  }
}

} // namespace rowflow::detail
