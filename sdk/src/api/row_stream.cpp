#include "backends/cuda/budget.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "rows/consumer.hpp"
#include "rows/producer.hpp"

#include <rowflow/row_stream.hpp>

namespace rowflow {

using detail::Access;

struct RowStream::Impl {
  Impl(const Device& device, const Chain& chain, const ImageInfo& input,
       const RowStreamOptions& options)
      : exchange(*Access::engine(device),
                 detail::RowPlan(detail::lower(Access::script(chain), input),
                                 detail::cuda::stream_budget(), options)) {}

  [[nodiscard]] const detail::RowPlan& plan() const { return exchange.job.plan; }

  detail::Exchange exchange;
  detail::Producer producer{exchange};
  detail::Consumer consumer{exchange};
};

RowStream::RowStream(const Device& device, const Chain& chain, const ImageInfo& input,
                     const RowStreamOptions& options) try
    : impl_(std::make_unique<Impl>(device, chain, input, options)) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

RowStream::RowStream(RowStream&& other) noexcept = default;
RowStream& RowStream::operator=(RowStream&& other) noexcept = default;
RowStream::~RowStream() = default;

const ImageInfo& RowStream::input_info() const { return impl_->plan().graph().input().info; }
const ImageInfo& RowStream::output_info() const { return impl_->plan().graph().output().info; }
int RowStream::depth() const { return impl_->plan().ring.depth; }
int RowStream::radius() const { return impl_->plan().radius; }

int RowStream::rows_needed(int rows) const try {
  return impl_->plan().rows_needed(rows);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

int RowStream::compiles() const { return impl_->exchange.executor->compiles(); }

ImageView RowStream::acquire(int most, std::chrono::nanoseconds timeout) try {
  return impl_->producer.acquire(most, timeout);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void RowStream::commit(int rows) try {
  impl_->producer.commit(rows);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void RowStream::flush() try { impl_->producer.flush(); } catch (const std::exception&) {
  detail::rethrow_at_edge();
}

FinishedRows RowStream::take(int most, std::chrono::nanoseconds timeout) try {
  return impl_->consumer.take(most, timeout);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void RowStream::release() { impl_->consumer.release(); }
const Statistics& RowStream::statistics() const { return impl_->consumer.statistics(); }

void RowStream::cancel() { impl_->exchange.stop(); }
bool RowStream::cancelled() const { return impl_->exchange.is_stopped(); }

void RowStream::reset() try {
  impl_->exchange.resume();
  impl_->producer.flush();
  impl_->consumer.discard();
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
