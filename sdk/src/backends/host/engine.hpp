#pragma once

#include "backends/buffers.hpp"
#include "backends/engine.hpp"
#include "backends/user/user_code.hpp"

// What the two back ends that run on the CPU have in common.

namespace rowflow::detail {

/// Throws for memory that only a GPU can reach.
void require_cpu_access(Memory memory);

/// Every kind of memory is plain memory, and the array functions are the scalar ones.
class HostEngine : public Engine {
public:
  HostEngine(Backend backend, std::string name) : backend_(backend), name_(std::move(name)) {}

  [[nodiscard]] Backend backend() const final { return backend_; }
  [[nodiscard]] const std::string& name() const final { return name_; }
  Allocation allocate(std::size_t size, Memory memory) final;
  void copy(const ConstImageView& from, const ImageView& to) final;
  std::unique_ptr<ArrayExecutor> prepare_arrays(std::optional<void*> stream) final;

private:
  Backend backend_;
  std::string name_;
};

/// A frame is done by the time it is submitted.
class HostExecutor : public Executor {
public:
  HostExecutor(const Graph& graph, BufferPlan plan);

  std::shared_ptr<Frame> submit(const Job& job) final;
  void drain() final {}
  void forget() final;
  [[nodiscard]] int compiles() const final { return user_code_.compiles(); }

protected:
  [[nodiscard]] const Buffers& buffers() const { return buffers_; }

private:
  struct FinishedFrame;

  /// `totals` start as zeros.
  virtual void run(const Job& job, std::uint64_t* totals) = 0;

  std::vector<std::shared_ptr<FinishedFrame>> frames_;
  UserCode user_code_;
  Buffers buffers_;
  std::vector<std::uint8_t*> states_;
  std::size_t total_words_;
};

/// Runs a node of `ReadFields` on a frame's totals.
void read_fields(const Node& node, const std::uint64_t* totals, const Buffers& buffers);

/// Runs a node of `ToneTables`.
void make_tone_tables(const Node& node, const Buffers& buffers);

} // namespace rowflow::detail
