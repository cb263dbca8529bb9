#pragma once

#include "backends/engine.hpp"

// What the two back ends that run on the CPU have in common.

namespace rowflow::detail {

/// Throws for memory that only a GPU can reach.
void require_cpu_access(Memory memory);

/// Throws if a step is a user's CUDA code.
void require_no_user_code(const Steps& steps);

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
  explicit HostExecutor(const Steps& steps);

  std::shared_ptr<Frame> submit(const Job& job) final;
  void drain() final {}
  void forget() final;
  [[nodiscard]] int compiles() const final { return 0; }

protected:
  [[nodiscard]] std::uint8_t* workspace() const { return workspace_.get(); }

private:
  struct FinishedFrame;

  /// `totals` are those of an earlier frame, or empty.
  virtual void run(const Job& job, std::vector<std::uint64_t>& totals) = 0;

  std::vector<std::shared_ptr<FinishedFrame>> frames_;
  std::unique_ptr<std::uint8_t, void (*)(void*)> workspace_;
  std::vector<std::size_t> learned_parts_;
};

} // namespace rowflow::detail
