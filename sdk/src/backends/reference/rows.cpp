
#include "backends/host/rows.hpp"

#include "backends/reference/interpreter.hpp"
#include "backends/user/user_code.hpp"
#include "image/views.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

namespace rowflow::detail::reference {
namespace {

constexpr int kMostBatchRows = 64;

/// Copies each batch, with the rows around it, into a small frame and interprets that.
class ReferenceRows final : public HostRows {
public:
  explicit ReferenceRows(const RowJob& job) : HostRows(job, kMostBatchRows) {}

  [[nodiscard]] int compiles() const override { return compiles_; }

private:
  void compute(std::size_t pass, const Cursor& cursor, const Batch& batch,
               std::uint64_t* totals) override {
    // Only here, so that any stream can be planned with no compiler, to learn its delay.
    if (!user_code_) {
      compiles_ = user_code_.emplace(job().plan.graph()).compiles();
    }
    interpreter_.totals = totals;
    interpreter_.band = {cursor.row - batch.above, cursor.row, cursor.row + batch.rows};
    const RowPlan& plan = job().plan;
    const auto load = [&](const Value& value, Planes& planes) {
      gather(job().rings[plan.ring_of(value)], cursor.band_slot(plan.geometries[pass]),
             batch.height(), planes);
    };
    interpreter_.run(plan.passes[pass].nodes, plan.passes[pass].result(), std::cref(load));
    pack(interpreter_.frame, job().rings[pass + 1].rows(cursor.slot, batch.rows), batch.above);
  }

  void gather(const RowRing& ring, int slot, int rows, Planes& planes) {
    ImageInfo info = ring.all().info;
    const int before_wrap = std::min(rows, info.height - slot);
    info.height = rows;
    band_.resize(storage_bytes(info));
    const ImageView band = lay_out(info, Memory::host, band_.data());
    copy_on_cpu(ring.rows(slot, before_wrap), band);
    if (const int rest = rows - before_wrap; rest > 0) {
      copy_on_cpu(ring.rows(0, rest), region(band, {0, before_wrap, info.width, rest}));
    }
    unpack(band, planes);
  }

  std::vector<std::uint8_t> band_;
  Interpreter interpreter_;
  std::optional<UserCode> user_code_;
  std::atomic<int> compiles_{0};
};

} // namespace

std::unique_ptr<RowExecutor> make_row_executor(const RowJob& job) {
  return std::make_unique<ReferenceRows>(job);
}

} // namespace rowflow::detail::reference
