#include "backends/engine.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "image/views.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"

#include <rowflow/filter.hpp>

#include <algorithm>
#include <functional>

namespace rowflow {

using detail::Access;
using detail::fail;

namespace {

/// Puts each named view in its place among `views`.
template <class Given, class Views>
void place_views(const Given& given, const std::vector<detail::Port>& ports, std::string_view role,
                 Views& views) {
  for (const auto& port : given) {
    if (port && port->name.empty()) {
      fail(ErrorCode::invalid_argument, "with_", role, " needs the name of a further ", role);
    }
    if (port) {
      views.at(detail::port_number(ports, port->name, role)) = port->view;
    }
  }
  for (std::size_t i = 1; i < ports.size(); ++i) {
    if (!views.at(i)) {
      fail(ErrorCode::invalid_argument, "the chain has ", role, '(', ports[i].name,
           "), so each frame needs an image for it; give one by SubmitOptions::with_", role);
    }
  }
}

/// For messages. They are kept, so that checking a frame allocates nothing.
std::vector<std::string> roles_of(const std::vector<detail::Port>& ports, std::string_view role) {
  std::vector<std::string> roles;
  roles.reserve(ports.size());
  for (const detail::Port& port : ports) {
    roles.push_back(std::string(role) + (port.name.empty() ? "" : '(' + port.name + ')'));
  }
  return roles;
}

} // namespace

detail::Job Access::job(const SubmitOptions& options, const Graph& graph) {
  if (options.regions_ == nullptr && options.region_count_ > 0) {
    fail(ErrorCode::invalid_argument, "the regions are null, and their count is not 0");
  }
  Job job;
  place_views(options.inputs_.all, graph.inputs(), "input", job.inputs);
  place_views(options.outputs_.all, graph.outputs(), "output", job.outputs);
  job.stream = options.stream_;
  if (options.has_regions_) {
    job.regions = FrameRegions{options.regions_, options.region_count_};
  }
  return job;
}

struct Filter::Impl {
  Impl(const Device& device, Chain planned, const ImageInfo& input_info)
      : chain(std::move(planned)), first(lowered(chain, input_info)), graph(first),
        input_roles(roles_of(first->inputs(), "input")),
        output_roles(roles_of(first->outputs(), "output")),
        executor(Access::engine(device)->prepare(graph)) {}

  static std::shared_ptr<const detail::Graph> lowered(const Chain& chain, const ImageInfo& input) {
    return std::make_shared<const detail::Graph>(detail::lower(Access::script(chain), input));
  }

  /// `changed` differs only in adjustable parameters. If they do not fit together, nothing changes.
  void take_parameters(Chain changed) {
    auto changed_graph = lowered(changed, first->input().info);
    executor->set_parameters(changed_graph);
    graph = std::move(changed_graph);
    chain = std::move(changed);
  }

  void check_overlap(const detail::Job& job, std::size_t output) const {
    const ConstImageView to = *job.outputs.at(output);
    for (std::size_t i = 0; i < output; ++i) {
      if (job.outputs.at(i) && detail::overlap(*job.outputs.at(i), to)) {
        fail(ErrorCode::invalid_argument, "the ", output_roles[i], " and the ",
             output_roles[output], " overlap; give each memory of its own");
      }
    }
    for (std::size_t i = 0; i < input_roles.size(); ++i) {
      const ConstImageView& from = *job.inputs.at(i);
      if (!detail::overlap(from, to)) {
        continue;
      }
      if (!detail::same_pixels(from, to) || i + output > 0) {
        fail(ErrorCode::invalid_argument, "the ", input_roles[i], " and the ", output_roles[output],
             " overlap; give the output memory of its own");
      }
      if (!graph->can_run_in_place()) {
        fail(ErrorCode::invalid_argument, '\'', chain.to_string(),
             "' cannot run in place, because a pixel depends on others; give the output memory of "
             "its own");
      }
    }
  }

  std::shared_ptr<detail::Frame> submit(const ConstImageView& input,
                                        const std::optional<ImageView>& output,
                                        const SubmitOptions& options) {
    detail::Job job = Access::job(options, *graph);
    job.inputs[0] = input;
    job.outputs[0] = output;
    for (std::size_t i = 0; i < input_roles.size(); ++i) {
      ConstImageView& view = *job.inputs.at(i);
      const ImageInfo& planned = first->inputs()[i].value->info;
      // The chain names the packing, so the caller's view need not.
      if (view.info.packing == Packing::none) {
        view.info.packing = planned.packing;
      }
      detail::check_view(view, planned, input_roles[i]);
    }
    if (!output && chain.effect() != Effect::none) {
      fail(ErrorCode::invalid_argument, '\'', chain.to_string(),
           "' changes the image, so it needs an output");
    }
    for (std::size_t i = output ? 0 : 1; i < output_roles.size(); ++i) {
      detail::check_writable_view(*job.outputs.at(i), first->outputs()[i].value->info,
                                  output_roles[i]);
      check_overlap(job, i);
    }
    std::shared_ptr<detail::Frame> frame = executor->submit(job);
    frame->graph = graph;
    return frame;
  }

  /// The numbers of the stages that `name` could mean.
  [[nodiscard]] std::vector<std::size_t> stages_named(std::string_view name) const {
    const detail::Script& script = Access::script(chain);
    const std::size_t dot = name.find('.');
    const std::string op = detail::canonical_name(name.substr(dot + 1));
    std::vector<std::size_t> numbers;
    for (const detail::Statement& statement : script.statements) {
      if (dot != std::string_view::npos &&
          statement.name != detail::canonical_name(name.substr(0, dot))) {
        continue;
      }
      for (std::size_t i = statement.first; i < statement.end; ++i) {
        if (script.stages[i].op->name == op) {
          numbers.push_back(i);
        }
      }
    }
    return numbers;
  }

  Chain chain;
  std::shared_ptr<const detail::Graph>
      first; ///< It stays, so that callers can keep its `ImageInfo`s.
  std::shared_ptr<const detail::Graph> graph;
  std::vector<std::string> input_roles;
  std::vector<std::string> output_roles;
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

const ImageInfo& Filter::input_info(std::string_view name) const try {
  const std::vector<detail::Port>& ports = impl_->first->inputs();
  return ports[detail::port_number(ports, name, "input")].value->info;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

const ImageInfo& Filter::output_info(std::string_view name) const try {
  const std::vector<detail::Port>& ports = impl_->first->outputs();
  return ports[detail::port_number(ports, name, "output")].value->info;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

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
  return Ticket(impl_->submit(input, output, options));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Ticket Filter::submit(const ConstImageView& input, const SubmitOptions& options) try {
  return Ticket(impl_->submit(input, std::nullopt, options));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void Filter::set(std::size_t stage, std::string_view parameter, double value) try {
  Chain changed = impl_->chain;
  std::vector<detail::Stage>& stages = Access::script(changed).stages;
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
  const std::vector<std::size_t> numbers = impl_->stages_named(stage);
  if (numbers.size() != 1) {
    const bool has_statements = Access::script(impl_->chain).statements.size() > 1;
    fail(ErrorCode::invalid_argument, '\'', chain().to_string(), "' has ", numbers.size(),
         " stages named '", stage, numbers.size() > 1 ? "'; give the stage's number" : "'",
         numbers.size() > 1 && has_statements ? ", or its statement's name before a dot" : "");
  }
  set(numbers.front(), parameter, value);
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
