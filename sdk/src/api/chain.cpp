#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "operators/stage.hpp"

#include <rowflow/chain.hpp>

#include <algorithm>

namespace rowflow {
namespace {

/// Null unless the stage has a list of regions.
const detail::NumberRows* rectangles_of(const detail::Stage& stage) {
  return std::get_if<detail::NumberRows>(stage.regions());
}

bool share_a_rectangle(const detail::Stage& a, const detail::Stage& b) {
  const detail::NumberRows* ours = rectangles_of(a);
  const detail::NumberRows* theirs = rectangles_of(b);
  return ours != nullptr && theirs != nullptr &&
         std::find_first_of(ours->begin(), ours->end(), theirs->begin(), theirs->end()) !=
             ours->end();
}

/// Returns the output's format. `see` is told of each stage's, or of nothing if that refuses its
/// own.
template <class See>
Format follow_formats(const detail::Script& script, Format input, const See& see) {
  return script.follow(
      input, [&](const detail::Stage& whole, Format format, const detail::NamedFormats& named) {
        for_each_part(whole, [&](const detail::Stage& stage) {
          const detail::Operator& op = *stage.op;
          const std::optional<Format> after =
              op.format_among != nullptr    ? op.format_among(stage, format, named)
              : op.output_format != nullptr ? op.output_format(stage, format)
                                            : std::optional(format);
          see(after);
          format = after.value_or(format);
        });
        return format;
      });
}

} // namespace

struct Chain::Impl {
  detail::Script script;
  std::vector<std::string> chain_files{};
};

const detail::Script& detail::Access::script(const Chain& chain) { return chain.impl_->script; }
detail::Script& detail::Access::script(Chain& chain) { return chain.impl_->script; }

Chain Chain::parse(std::string_view text, const Resolver& resolver) try {
  Chain chain(std::make_unique<Impl>(Impl{detail::parse_script(text, resolver)}));
  if (const std::optional<std::string> path = detail::chain_file_in(text)) {
    chain.impl_->chain_files.push_back(*path);
  }
  return chain;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Chain Chain::then(const Chain& next) const try {
  Chain both = *this;
  both.impl_->script.append(next.impl_->script);
  std::vector<std::string>& files = both.impl_->chain_files;
  files.insert(files.end(), next.impl_->chain_files.begin(), next.impl_->chain_files.end());
  parse(both.to_string()); // It has the rules for a whole chain.
  return both;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::set_levels(const Chain& other) try {
  std::vector<detail::Stage>& ours = impl_->script.stages;
  const std::vector<detail::Stage>& theirs = other.impl_->script.stages;
  if (impl_->script.statements != other.impl_->script.statements ||
      !std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                  std::mem_fn(&detail::Stage::is_same_but_for_adjustable))) {
    return false;
  }
  for (std::size_t i = 0; i < ours.size(); ++i) {
    ours[i].values = theirs[i].values;
    ours[i].own_parameters = theirs[i].own_parameters;
    ours[i].anchor = theirs[i].anchor;
    ours[i].parts = theirs[i].parts;
  }
  return true;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Chain Chain::anchored(const ImageInfo& input, const Chain* earlier) const try {
  Chain result = *this;
  for (detail::Stage& stage : result.impl_->script.stages) {
    for (std::size_t i = 0; earlier != nullptr && !stage.anchor && i < earlier->size(); ++i) {
      if (const detail::Stage& other = earlier->impl_->script.stages[i];
          share_a_rectangle(stage, other)) {
        stage.anchor = other.anchor;
      }
    }
    if (!stage.anchor && rectangles_of(stage) != nullptr) {
      stage.anchor = detail::Size{input.width, input.height};
    }
  }
  return result;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::has(std::string_view name) const try {
  return std::any_of(impl_->script.stages.begin(), impl_->script.stages.end(),
                     [wanted = detail::canonical_name(name)](const detail::Stage& stage) {
                       return stage.op->name == wanted;
                     });
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::has_before(std::string_view name, std::string_view output) const try {
  const std::string wanted = detail::canonical_name(name);
  const std::string port = detail::canonical_name(output);
  bool at_port = false;
  const bool at_end = impl_->script.follow(
      false, [&](const detail::Stage& stage, bool is_met, const auto& /*named*/) {
        at_port = stage.op->name == "output" && stage.word("port") == port ? is_met : at_port;
        return (is_met && !stage.op->starts_statement) || stage.op->name == wanted;
      });
  return port.empty() ? at_end : at_port;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::has_after(std::string_view name, std::string_view input) const try {
  const std::string wanted = detail::canonical_name(name);
  const std::string port = detail::canonical_name(input);
  bool is_met = false;
  // The input that each image shows. A picture shows the first that it is mixed with.
  using Shown = std::optional<std::string>;
  impl_->script.follow(Shown(""), [&](const detail::Stage& stage, Shown shown, const auto& named) {
    if (stage.op->starts_statement || stage.op->name == "zone") {
      return stage.op->name == "input" ? Shown(stage.word("port")) : std::nullopt;
    }
    is_met = is_met || (shown == port && stage.op->name == wanted);
    for (const detail::Mention& mention : stage.mentions) {
      const auto other = named.find(mention.name);
      shown = !shown && mention.is_image && other != named.end() ? other->second : shown;
    }
    return shown;
  });
  return is_met;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::needs_every_frame() const {
  return 0 < count_parts(impl_->script.stages, [](const detail::Stage& stage) {
           return stage.op->is_statistic() ||
                  (stage.op->remembers != nullptr && stage.op->remembers(stage));
         });
}

bool Chain::hides_regions() const {
  return 0 < count_parts(impl_->script.stages,
                         [](const detail::Stage& stage) { return stage.op->hides_regions; });
}

bool Chain::expects_regions() const {
  return 0 < count_parts(impl_->script.stages, [](const detail::Stage& stage) {
           const auto* word = std::get_if<std::string>(stage.regions());
           return word != nullptr && *word == "auto";
         });
}

std::vector<std::string> Chain::files() const try {
  std::vector<std::string> paths = impl_->chain_files;
  for (const detail::Stage& stage : impl_->script.stages) {
    for (const auto& [parameter, resource] : stage.resources) {
      if (std::optional<std::string> path = resource->path()) {
        paths.push_back(std::move(*path));
      }
    }
  }
  return paths;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Chain::Chain(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Chain::Chain(const Chain& other) try : impl_(std::make_unique<Impl>(*other.impl_)) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Chain::Chain(Chain&& other) noexcept = default;

Chain& Chain::operator=(const Chain& other) try {
  return *this = Chain(other);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Chain& Chain::operator=(Chain&& other) noexcept = default;
Chain::~Chain() = default;

std::string Chain::to_string() const try {
  return impl_->script.to_string();
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::size_t Chain::size() const { return impl_->script.stages.size(); }

Effect Chain::effect() const { return impl_->script.effect; }

bool Chain::swaps_axes() const try {
  return impl_->script.follow(
      false, [](const detail::Stage& whole, bool swapped, const auto& /*named*/) {
        swapped = swapped && !whole.op->starts_statement;
        for_each_part(whole, [&](const detail::Stage& stage) {
          swapped ^= stage.op->swaps_axes != nullptr && stage.op->swaps_axes(stage);
        });
        return swapped;
      });
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::optional<Format> Chain::output_format(Format input) const try {
  bool is_refused = false;
  const Format output = follow_formats(impl_->script, input, [&](std::optional<Format> format) {
    is_refused = is_refused || !format;
  });
  return is_refused ? std::nullopt : std::optional(output);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::is_exact(Format input) const try {
  bool sees_floats = input == Format::grayf32;
  follow_formats(impl_->script, input, [&](std::optional<Format> format) {
    sees_floats = sees_floats || format == Format::grayf32;
  });
  return !sees_floats && 0 == count_parts(impl_->script.stages, [](const detail::Stage& stage) {
                           return stage.op->approximates != nullptr &&
                                  stage.op->approximates(stage);
                         });
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

ImageInfo Chain::output_info(const ImageInfo& input, std::string_view name) const try {
  const detail::Graph graph = detail::lower(impl_->script, input);
  return graph.outputs()[detail::port_number(graph.outputs(), name, "output")].value->info;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::optional<TensorInfo> Chain::tensor_info(const ImageInfo& input, std::string_view name) const
    try {
  const detail::Graph graph = detail::lower(impl_->script, input);
  return graph.outputs()[detail::port_number(graph.outputs(), name, "output")].value->shape;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Chain Chain::with_input(std::string_view name, const ImageInfo& info) const try {
  validate(info);
  std::vector<detail::Port> ports;
  for (const std::string& port : inputs()) {
    ports.push_back({port});
  }
  const std::string& wanted = ports[detail::port_number(ports, name, "input")].name;
  Chain result = *this;
  for (detail::Stage& stage : result.impl_->script.stages) {
    if (stage.op->name == "input" && stage.word("port") == wanted) {
      stage.frames = info;
    }
  }
  return result;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::vector<std::string> Chain::inputs() const try {
  return impl_->script.ports("input");
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::vector<std::string> Chain::outputs() const try {
  return impl_->script.ports("output");
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

ImageInfo Chain::input_info(const ImageInfo& input) const try {
  return detail::as_read(impl_->script, input);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
