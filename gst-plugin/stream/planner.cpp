#include "stream/planner.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

namespace rowflow::gst {

Planner::Planner(const Pads& pads, Controls& controls, Imports& imports)
    : pads_(pads), controls_(controls), imports_(imports) {
  options_.backend = controls.backend;
  options_.index = controls.device_id;
  options_.threads = controls.threads;
  if (controls.continuous) {
    continuous_ = controls.stream_mode;
  }
  device_ = open_shared(options_);
}

SharedDevice Planner::open_cpu() const {
  DeviceOptions options = options_;
  options.backend = Backend::cpu;
  return open_shared(options);
}

const SharedDevice& Planner::device_in_pipelines_context() {
  if (!cuda_memory_device_) {
    Owned<GstObject> context = controls_.cuda_context.ensure(pads_.element, options_.index);
    DeviceOptions options = options_;
    options.backend = Backend::cuda;
    options.cuda_context = cuda_memory::handle(context.get());
    cuda_memory_device_ = open_shared(options, std::move(context));
  }
  return cuda_memory_device_;
}

const SharedDevice& Planner::device_for(MemoryKind kind) {
  return kind == MemoryKind::cuda ? device_in_pipelines_context() : device_;
}

bool Planner::set_further(const FurtherFormats& further) {
  if (further == further_) {
    return false;
  }
  further_ = further;
  return true;
}

bool Planner::has_further_in(MemoryKind kind) const {
  return std::any_of(further_.begin(), further_.end(),
                     [kind](const FurtherFormat& input) { return input.kind == kind; });
}

Owned<GstCaps> Planner::ask_downstream(GstCaps* caps) const {
  return Owned<GstCaps>(gst_pad_peer_query_caps(pads_.source, caps));
}

bool Planner::downstream_takes(GstCaps* caps) const {
  return !gst_caps_is_empty(ask_downstream(caps).get());
}

Recipe Planner::recipe(const Chain& set, GstCaps* input_caps) {
  const FrameFormat input(input_caps);
  Chain chain = controls_.chains.anchored(set, input.image);
  FurtherFormats used;
  for (const std::string& name : set.inputs()) {
    const auto found = std::find_if(further_.begin(), further_.end(),
                                    [&](const FurtherFormat& one) { return one.name == name; });
    if (found == further_.end()) {
      throw Error(ErrorCode::invalid_chain, ("the chain has input(" + name)
                                                .append("), and no frame has come on a pad sink_")
                                                .append(name));
    }
    chain = chain.with_input(name, used.emplace_back(*found).image);
  }
  Output output = choose_output(chain, input_caps, usable_kinds(device_->device.backend()),
                                [this](GstCaps* caps) { return ask_downstream(caps); });
  const bool has_cuda_memory = input.kind == MemoryKind::cuda || has_further_in(MemoryKind::cuda) ||
                               kind_of(output.caps.get()) == MemoryKind::cuda;
  return {chain,
          Owned<GstCaps>(gst_caps_ref(input_caps)),
          std::move(output),
          has_cuda_memory ? device_in_pipelines_context() : device_,
          continuous_,
          std::move(used)};
}

void Planner::check_downstream_takes(const Recipe& recipe) const {
  if (!downstream_takes(recipe.output.caps.get())) {
    const Owned<gchar> text(gst_caps_to_string(recipe.output.caps.get()));
    throw Error(ErrorCode::invalid_chain,
                std::string("downstream does not take what the new one gives: ") + text.get());
  }
}

std::unique_ptr<Plan> Planner::make(Recipe recipe, const Plan* running) const {
  return std::make_unique<Plan>(std::move(recipe), imports_, running);
}

void Planner::start(ChainSlot::Setting setting, Recipe recipe) {
  // A plan that compiles nothing can be there for this very frame.
  const bool may_compile = recipe.device->is_gpu() || recipe.chain.has("custom");
  const std::launch where = may_compile ? std::launch::async : std::launch::deferred;
  making_ = {std::move(setting),
             std::async(where, &Planner::make, this, std::move(recipe), nullptr)};
  is_wanted_ = true;
}

std::optional<Planner::Finished> Planner::take_finished() {
  if (!making_ || making_->plan.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) {
    return std::nullopt;
  }
  std::optional<Finished> finished = std::exchange(making_, std::nullopt);
  return is_wanted_ ? std::move(finished) : std::nullopt;
}

} // namespace rowflow::gst
