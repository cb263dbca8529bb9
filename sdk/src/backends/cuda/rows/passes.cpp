#include "backends/cuda/rows/passes.hpp"

#include "backends/cuda/cache/kernel_supply.hpp"
#include "backends/cuda/driver/memory.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

using kernels::kMostRowBlocks;
using kernels::u32;
using kernels::u64;

u32 load_acquire(const u32& word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
void store_release(u32& word, u32 value) { __atomic_store_n(&word, value, __ATOMIC_RELEASE); }

} // namespace

RowPasses::RowPasses(const Context& context, const RowJob& job, CUstream stream)
    : driver_(context.driver), plan_(job.plan) {
  const Context::Scope scope(context);
  const auto on_gpu = [&](std::size_t ring) {
    return reach(context, job.rings[ring].all(), stream).value();
  };
  const auto ring_of = [&](const Value& value) { return on_gpu(plan_.ring_of(value)); };
  for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass) {
    launchers_.emplace_back(plan_.passes[pass], plan_.mode, ring_of, on_gpu(pass + 1));
  }
  load_kernels(context);
  allocate_boards(context);
  allocate_state(context, stream);
}

void RowPasses::load_kernels(const Context& context) {
  std::vector<std::string> sources(size());
  std::transform(launchers_.begin(), launchers_.end(), sources.begin(),
                 [](const RowLauncher& launcher) { return launcher.source(); });
  const Cubins cubins = obtain_kernels(sources, context.gpu(), &plan_.graph());
  for (std::size_t pass = 0; pass < size(); ++pass) {
    launchers_[pass].load(context, cubins.of[pass], static_cast<int>(size()));
  }
  compiles_ = cubins.compiled;
}

std::size_t RowPasses::total_words() const { return plan_.ring.totals_slots * plan_.total_count(); }

void RowPasses::allocate_boards(const Context& context) {
  Board fresh{};
  std::fill_n(fresh.signals.rows, kMostRowBlocks, kernels::kFirstPosition);
  mapped_ =
      allocate(context, (size() + 1) * sizeof(Board) + total_words() * sizeof(u64), Memory::mapped);
  boards_ = reinterpret_cast<Board*>(mapped_.bytes.get());
  std::uninitialized_fill_n(boards_, size() + 1, fresh);
  boards_on_gpu_ = reinterpret_cast<Board*>(mapped_address(driver_, boards_));
}

void RowPasses::allocate_state(const Context& context, CUstream stream) {
  const std::size_t cursors = size() * kMostRowBlocks;
  const std::size_t bytes = total_words() * sizeof(u64) + cursors * sizeof(Cursor) +
                            size() * plan_.ring.totals_slots * sizeof(u32);
  state_ = allocate(context, bytes, Memory::device);
  running_totals_ = reinterpret_cast<u64*>(state_.bytes.get());
  cursors_ = reinterpret_cast<Cursor*>(running_totals_ + total_words());
  finished_blocks_ = reinterpret_cast<u32*>(cursors_ + cursors);
  driver_.fill(device_address(running_totals_), 0, bytes, stream);
  driver_.wait_for_stream(stream);
}

kernels::Totals RowPasses::totals_of(std::size_t pass) const {
  const std::size_t first = plan_.passes[pass].first_word();
  return {running_totals_ + first, reinterpret_cast<u64*>(boards_on_gpu_ + size() + 1) + first,
          finished_blocks_ + pass * plan_.ring.totals_slots,
          static_cast<int>(plan_.passes[pass].end_word() - first)};
}

void RowPasses::launch(std::size_t pass, const kernels::Order& order, int rows,
                       CUstream stream) const {
  kernels::RowLaunch row_launch{};
  row_launch.geometry = plan_.geometries[pass];
  row_launch.order = order;
  row_launch.input = &boards_on_gpu_[pass].signals;
  row_launch.input_writers = pass == 0 ? 1 : launchers_[pass - 1].blocks();
  row_launch.output = &boards_on_gpu_[pass + 1].signals;
  row_launch.left = boards_on_gpu_[pass].left;
  row_launch.cursors = cursors_ + pass * kMostRowBlocks;
  row_launch.slot_words = static_cast<int>(plan_.total_count());
  launchers_[pass].launch(driver_, row_launch, totals_of(pass), rows, stream);
}

void RowPasses::set_committed(Position committed) const {
  store_release(boards_[0].signals.rows[0], committed);
}

void RowPasses::set_visit(std::size_t pass, u32 visit) const {
  store_release(boards_[pass].signals.visit, visit);
}

bool RowPasses::any_block_left(std::size_t pass, u32 visit) const {
  const u32* left = boards_[pass].left;
  return std::any_of(left, left + launchers_[pass].blocks(),
                     [visit](const u32& word) { return load_acquire(word) == visit; });
}

Position RowPasses::finished() const {
  const u32* rows = boards_[size()].signals.rows;
  Position least = load_acquire(rows[0]);
  for (int block = 1; block < launchers_.back().blocks(); ++block) {
    least += std::min(rows_between(least, load_acquire(rows[block])), 0);
  }
  return least;
}

const std::uint64_t* RowPasses::totals(int totals_slot) const {
  return reinterpret_cast<const std::uint64_t*>(boards_ + size() + 1) +
         totals_slot * plan_.total_count();
}

} // namespace rowflow::detail::cuda
