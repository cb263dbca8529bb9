#include "backends/engine.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "image/views.hpp"
#include "operators/operator.hpp"

#include <rowflow/filter.hpp>

#include <algorithm>
#include <functional>

namespace rowflow {

using detail::Access;
using detail::fail;

std::optional<detail::FrameRegions> Access::regions(const SubmitOptions& options) {
  if (options.regions_ == nullptr && options.region_count_ > 0) {
    fail(ErrorCode::invalid_argument, "the regions are null, and their count is not 0");
  }
  return options.has_regions_ ? std::optional(FrameRegions{options.regions_, options.region_count_})
                              : std::nullopt;
}

struct Filter::Impl {
  Impl(const Device& device, Chain planned, const ImageInfo& input_info)
      : chain(std::move(planned)), input(chain.input_info(input_info)), graph(lowered(chain)),
        output(graph->output().info), executor(Access::engine(device)->prepare(graph)) {}

  [[nodiscard]] std::shared_ptr<const detail::Graph> lowered(const Chain& stages) const {
    return std::make_shared<const detail::Graph>(detail::lower(Access::stages(stages), input));
  }

  /// `changed` differs only in adjustable parameters. If they do not fit together, nothing changes.
  void take_parameters(Chain changed) {
    auto changed_graph = lowered(changed);
    executor->set_parameters(changed_graph);
    graph = std::move(changed_graph);
    chain = std::move(changed);
  }

  void check_overlap(const ConstImageView& from, const ConstImageView& to) const {
    if (!detail::overlap(from, to)) {
      return;
    }
    if (!detail::same_pixels(from, to)) {
      fail(ErrorCode::invalid_argument,
           "the input and the output overlap; give the output memory of its own");
    }
    if (!graph->can_run_in_place()) {
      fail(ErrorCode::invalid_argument, '\'', chain.to_string(),
           "' cannot run in place, because a pixel depends on others; give the output memory of "
           "its own");
    }
  }

  std::shared_ptr<detail::Frame> submit(detail::Job job) {
    // The chain names the packing, so the caller's view need not.
    if (job.input.info.packing == Packing::none) {
      job.input.info.packing = input.packing;
    }
    detail::check_view(job.input, input, "input");
    if (job.output) {
      detail::check_writable_view(*job.output, output, "output");
      check_overlap(job.input, *job.output);
    } else if (chain.effect() != Effect::none) {
      fail(ErrorCode::invalid_argument, '\'', chain.to_string(),
           "' changes the image, so it needs an output");
    }
    std::shared_ptr<detail::Frame> frame = executor->submit(job);
    frame->graph = graph;
    return frame;
  }

  Chain chain;
  ImageInfo input;
  std::shared_ptr<const detail::Graph> graph;
  ImageInfo output;
  std::unique_ptr<detail::Executor> executor;
};

Filter::Filter(const Device& device, const Chain& chain, const ImageInfo& input) try
    : impl_(std::make_unique<Impl>(device, chain, input)) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Filter::Filter(Filter&& other) noexcept = default;
Filter& Filter::operator=(Filter&& other) noexcept = default;
Filter::~Filter() = default;

const Chain& Filter::chain() const { return impl_->chain; }
const ImageInfo& Filter::input_info() const { return impl_->input; }
const ImageInfo& Filter::output_info() const { return impl_->output; }
int Filter::compiles() const { return impl_->executor->compiles(); }

void Filter::expect(Memory input) try {
  detail::validate(input);
  impl_->executor->expect(input);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

RunReport Filter::run(const ConstImageView& input, const ImageView& output) {
  return submit(input, output).wait();
}

RunReport Filter::run(const ConstImageView& input, const ImageView& output,
                      Statistics& statistics) {
  return submit(input, output).wait(statistics);
}

RunReport Filter::run(const ConstImageView& input, Statistics& statistics) {
  return submit(input).wait(statistics);
}

Ticket Filter::submit(const ConstImageView& input, const ImageView& output,
                      const SubmitOptions& options) try {
  return Ticket(impl_->submit({input, output, Access::stream(options), Access::regions(options)}));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Ticket Filter::submit(const ConstImageView& input, const SubmitOptions& options) try {
  return Ticket(impl_->submit({input, std::nullopt, Access::stream(options)}));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void Filter::set(std::size_t stage, std::string_view parameter, double value) try {
  Chain changed = impl_->chain;
  std::vector<detail::Stage>& stages = Access::stages(changed);
  if (stage >= stages.size()) {
    fail(ErrorCode::invalid_argument, "there is no stage ", stage, " in '", chain().to_string(),
         "'; stages count from 0");
  }
  stages[stage].set_parameter(parameter, value);
  impl_->take_parameters(std::move(changed));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void Filter::set(std::string_view stage, std::string_view parameter, double value) try {
  const std::vector<detail::Stage>& stages = Access::stages(impl_->chain);
  const auto is_named = [name = detail::canonical_name(stage)](const detail::Stage& candidate) {
    return candidate.op->name == name;
  };
  const auto count = std::count_if(stages.begin(), stages.end(), is_named);
  if (count != 1) {
    fail(ErrorCode::invalid_argument, '\'', chain().to_string(), "' has ", count, " stages named '",
         stage, count > 1 ? "'; give the stage's number" : "'");
  }
  set(std::find_if(stages.begin(), stages.end(), is_named) - stages.begin(), parameter, value);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Filter::set_levels(const Chain& chain) try {
  Chain changed = impl_->chain;
  if (!changed.set_levels(chain)) {
    return false;
  }
  impl_->take_parameters(std::move(changed));
  return true;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void Filter::reset() try {
  impl_->executor->drain();
  impl_->executor->forget();
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
