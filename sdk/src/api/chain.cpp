#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "operators/operator.hpp"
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

} // namespace

struct Chain::Impl {
  std::vector<detail::Stage> stages;
  std::vector<std::string> chain_files{};
};

const std::vector<detail::Stage>& detail::Access::stages(const Chain& chain) {
  return chain.impl_->stages;
}

std::vector<detail::Stage>& detail::Access::stages(Chain& chain) { return chain.impl_->stages; }

Chain Chain::parse(std::string_view text, const Resolver& resolver) try {
  Chain chain(std::make_unique<Impl>(Impl{detail::parse_stages(text, resolver)}));
  if (const std::optional<std::string> path = detail::chain_file_in(text)) {
    chain.impl_->chain_files.push_back(*path);
  }
  return chain;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Chain Chain::then(const Chain& next) const try {
  Chain both = *this;
  std::vector<detail::Stage>& stages = both.impl_->stages;
  stages.insert(stages.end(), next.impl_->stages.begin(), next.impl_->stages.end());
  std::vector<std::string>& files = both.impl_->chain_files;
  files.insert(files.end(), next.impl_->chain_files.begin(), next.impl_->chain_files.end());
  parse(both.to_string()); // It has the rules for a whole chain.
  return both;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::set_levels(const Chain& other) try {
  std::vector<detail::Stage>& ours = impl_->stages;
  const std::vector<detail::Stage>& theirs = other.impl_->stages;
  if (!std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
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
  for (detail::Stage& stage : result.impl_->stages) {
    for (std::size_t i = 0; earlier != nullptr && !stage.anchor && i < earlier->size(); ++i) {
      if (const detail::Stage& other = earlier->impl_->stages[i]; share_a_rectangle(stage, other)) {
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
  return std::any_of(impl_->stages.begin(), impl_->stages.end(),
                     [wanted = detail::canonical_name(name)](const detail::Stage& stage) {
                       return stage.op->name == wanted;
                     });
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::needs_every_frame() const {
  return 0 < count_parts(impl_->stages, [](const detail::Stage& stage) {
           return stage.op->is_statistic() ||
                  (stage.op->remembers != nullptr && stage.op->remembers(stage));
         });
}

bool Chain::hides_regions() const {
  return 0 < count_parts(impl_->stages,
                         [](const detail::Stage& stage) { return stage.op->hides_regions; });
}

bool Chain::expects_regions() const {
  return 0 < count_parts(impl_->stages, [](const detail::Stage& stage) {
           const auto* word = std::get_if<std::string>(stage.regions());
           return word != nullptr && *word == "auto";
         });
}

std::vector<std::string> Chain::files() const try {
  std::vector<std::string> paths = impl_->chain_files;
  for (const detail::Stage& stage : impl_->stages) {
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
  return detail::to_text(impl_->stages);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::size_t Chain::size() const { return impl_->stages.size(); }

Effect Chain::effect() const {
  Effect most = Effect::none;
  for (const detail::Stage& stage : impl_->stages) {
    most = std::max(most, stage.op->effect);
  }
  return most;
}

bool Chain::swaps_axes() const try {
  const auto swaps = [](const detail::Stage& stage) {
    return stage.op->swaps_axes != nullptr && stage.op->swaps_axes(stage);
  };
  return count_parts(impl_->stages, swaps) % 2 != 0;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::optional<Format> Chain::output_format(Format input) const try {
  std::optional<Format> format = input;
  for_each_part(impl_->stages, [&](const detail::Stage& stage) {
    if (format && stage.op->output_format != nullptr) {
      format = stage.op->output_format(stage, *format);
    }
  });
  return format;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Chain::is_exact(Format input) const try {
  bool approximates = false;
  for_each_part(impl_->stages, [&](const detail::Stage& stage) {
    approximates =
        approximates || (stage.op->approximates != nullptr && stage.op->approximates(stage));
    if (input != Format::grayf32 && stage.op->output_format != nullptr) {
      input = stage.op->output_format(stage, input).value_or(input);
    }
  });
  return input != Format::grayf32 && !approximates;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

ImageInfo Chain::output_info(const ImageInfo& input) const try {
  return detail::lower(impl_->stages, input).output().info;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::optional<TensorInfo> Chain::tensor_info(const ImageInfo& input) const try {
  return detail::lower(impl_->stages, input).output().shape;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

ImageInfo Chain::input_info(const ImageInfo& input) const try {
  return detail::as_read(impl_->stages, input);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
