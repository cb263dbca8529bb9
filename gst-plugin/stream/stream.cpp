#include "stream/stream.hpp"

#include "caps/colorimetry.hpp"
#include "caps/fields.hpp"
#include "common/log.hpp"
#include "common/trace.hpp"
#include "stream/bus.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

namespace rowflow::gst {
namespace {

/// The only reason to set the very same chain again is that a file of a stage has changed.
bool asks_to_reread(const Chain& next, const Plan& running) {
  const std::string text = next.to_string();
  return text == running.chain().to_string() && !Chain::parse(text).files().empty();
}

bool has_format_and_size(const GstCaps* caps, const ImageInfo& frame) {
  const ImageInfo named = FrameFormat(caps).image;
  return named.format == frame.format && named.width == frame.width && named.height == frame.height;
}

} // namespace

Stream::Stream(const Pads& pads, Controls& controls, PlanWatch watch)
    : pads_(pads), controls_(controls), watch_(std::move(watch)), imports_(controls),
      planner_(pads, controls, imports_), pools_(pads.source, planner_.device()),
      regions_(pads.element, pads.sink) {
  const Device& device = planner_.device()->device;
  controls_.chains.start();
  controls_.running_on = device.backend();
  controls_.needs_every_frame = is_continuous();
  controls_.counters.restart(device.backend());
  GST_INFO_OBJECT(pads_.element, "running on %s", device.name().c_str());
  if (!device.fallback_reason().empty()) {
    GST_ELEMENT_INFO(pads_.element, LIBRARY, INIT, ("running on the CPU"),
                     ("running on the CPU: %s", device.fallback_reason().c_str()));
  }
}

Stream::~Stream() {
  controls_.running_on = Backend::automatic;
  controls_.chains.stop();
}

// Plans

template <class Work> bool Stream::try_chain(const ChainSlot::Setting& setting, const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    controls_.chains.reject(setting);
    post_chain_kept(pads_.element, error);
    g_object_notify(G_OBJECT(pads_.element), "chain");
    return false;
  }
}

bool Stream::has_input_caps(const GstCaps* caps) const {
  return sent_caps_ && gst_caps_is_equal(caps, sent_caps_.get()) != FALSE;
}

void Stream::set_input_caps(GstCaps* caps, const FurtherFormats& further) {
  const bool further_changed = planner_.set_further(further);
  if (has_input_caps(caps)) {
    if (further_changed) {
      plan_for(Owned<GstCaps>(gst_caps_ref(plan_->input_caps())).get());
    }
    return;
  }
  imports_.release_inputs();
  regions_.follow_upstream();
  // Until a surface says otherwise, the next will have the colours of the last.
  const bool keeps_colors =
      sent_caps_ && leave_colors_to_surfaces(sent_caps_.get()) && leave_colors_to_surfaces(caps);
  plan_for((keeps_colors ? with_colorimetry(caps, plan_->input().image)
                         : with_expected_colorimetry(caps, pads_.sink))
               .get());
  sent_caps_.reset(gst_caps_ref(caps));
}

void Stream::follow_surface(GstBuffer* input) {
  const std::optional<ImageInfo> surface = surface_colors(sent_caps_.get(), input);
  const ImageInfo& planned = plan_->input().image;
  if (surface && (surface->matrix != planned.matrix ||
                  (surface->range == ColorRange::full) != (planned.range == ColorRange::full))) {
    plan_for(with_colorimetry(sent_caps_.get(), *surface).get());
  }
}

void Stream::plan_for(GstCaps* caps) {
  // No frame can go on without a new plan, so this thread compiles it. A waiting chain goes first:
  // it may have been set for these very caps.
  std::unique_ptr<Plan> plan;
  if (const ChainSlot::Setting levels = controls_.chains.waiting();
      levels && plan_ && has_format_and_size(caps, plan_->input().image)) {
    try_chain(levels, [&] { take_levels(levels); });
  }
  const ChainSlot::Setting waiting = controls_.chains.waiting();
  if (waiting && try_chain(waiting, [&] {
        Recipe recipe = planner_.recipe(*waiting->chain, caps);
        planner_.check_downstream_takes(recipe);
        plan = planner_.make(std::move(recipe));
      })) {
    controls_.chains.accept(waiting, plan->chain());
  }
  while (!plan) {
    try {
      const ChainSlot::Setting current = controls_.chains.claim();
      plan = planner_.make(planner_.recipe(*current->chain, caps), plan_.get());
      controls_.chains.accept(current, plan->chain());
    } catch (const Error& error) {
      if (!leave_gpu(error, caps)) {
        throw;
      }
    }
  }
  if (!planner_.downstream_takes(plan->output_caps())) {
    post_output_refused(pads_.element, plan->output_caps());
  }
  install(std::move(plan));
}

void Stream::follow_downstream() {
  Recipe recipe = planner_.recipe(plan_->chain(), plan_->input_caps());
  recipe.expected = plan_->expected();
  // Strips that wait are in the old format and kind of memory.
  if (!gst_caps_is_equal(recipe.output.caps.get(), plan_->output_caps()) && backlog_.empty()) {
    install(planner_.make(std::move(recipe), plan_.get()));
  }
}

void Stream::update_chain() {
  adopt_finished_plan();
  const ChainSlot::Setting setting = controls_.chains.waiting();
  if (!setting) {
    return;
  }
  try_chain(setting, [&] {
    if (take_levels(setting)) {
      return;
    }
    const Chain& next = *setting->chain;
    // The old chain would show what this one hides, so the stream waits for the compiler.
    const bool hides = next.hides_regions();
    if (planner_.is_busy() && !hides) {
      return;
    }
    Recipe recipe = planner_.recipe(next, plan_->input_caps());
    recipe.expected = plan_->expected();
    planner_.check_downstream_takes(recipe);
    if (hides) {
      std::unique_ptr<Plan> plan = planner_.make(std::move(recipe));
      controls_.chains.accept(setting, plan->chain());
      install(std::move(plan));
    } else {
      planner_.start(setting, std::move(recipe));
    }
  });
  adopt_finished_plan();
}

bool Stream::take_levels(const ChainSlot::Setting& setting) {
  const Chain next = controls_.chains.anchored(*setting->chain, plan_->input().image);
  if (asks_to_reread(next, *plan_) || !plan_->set_levels(next)) {
    return false;
  }
  planner_.abandon();
  controls_.chains.accept(setting, plan_->chain());
  show_chain();
  return true;
}

void Stream::adopt_finished_plan() {
  std::optional<Planner::Finished> finished = planner_.take_finished();
  std::unique_ptr<Plan> plan;
  if (finished && try_chain(finished->setting, [&] { plan = finished->plan.get(); })) {
    controls_.chains.accept(finished->setting, plan->chain());
    install(std::move(plan));
  }
}

void Stream::show_chain() {
  controls_.counters.set_chain(plan_->whole_chain());
  // A dropped strip would tear a continuous image.
  controls_.needs_every_frame = is_continuous() || plan_->chain().needs_every_frame();
}

void Stream::install(std::unique_ptr<Plan> plan) {
  planner_.abandon(); // Whatever it is making was to follow the plan that now goes.
  end_image();
  const std::unique_ptr<Plan> previous = std::exchange(plan_, std::move(plan));
  GST_DEBUG_OBJECT(pads_.element, "planned %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT,
                   static_cast<void*>(plan_->input_caps()),
                   static_cast<void*>(plan_->output_caps()));
  controls_.counters.add(&Stats::compiles, plan_->compiles());
  show_chain();
  Scalers::note_passing_through(pads_.element, plan_->passes_through());
  watch_(*plan_, previous.get());
}

bool Stream::leave_gpu(const Error& error, const GstCaps* input_caps, GstBuffer* input,
                       GstBuffer* output) {
  const bool is_gpu_fault =
      planner_.device()->is_gpu() &&
      (error.code() == ErrorCode::device_failure || error.code() == ErrorCode::out_of_memory);
  // The rows that a continuous image has in the GPU are lost with it.
  const bool cpu_can_go_on = !is_continuous() && kind_of(input_caps) != MemoryKind::cuda &&
                             !planner_.has_further_in(MemoryKind::cuda) &&
                             !(plan_ && plan_->output().kind == MemoryKind::cuda);
  if (controls_.on_error != OnError::cpu || !is_gpu_fault || !cpu_can_go_on) {
    return false;
  }
  SharedDevice cpu = planner_.open_cpu();
  if (input != nullptr && !plan_->is_in_reach_of(cpu, input, output)) {
    return false;
  }
  post_leaving_gpu(pads_.element, error);
  planner_.change_device(std::move(cpu));
  controls_.running_on = Backend::cpu;
  controls_.counters.set_backend(Backend::cpu);
  return true;
}

// Allocation

bool Stream::propose_allocation(GstQuery* query) {
  imports_.release_inputs();
  regions_.follow_upstream(); // An element that changes its mind asks, even if its caps stay.
  return pools_.propose(*plan_, query);
}

bool Stream::propose_allocation(const FrameFormat& input, guint held, GstQuery* query) {
  return pools_.propose(input, *device_for(input.kind), held, query);
}

bool Stream::decide_allocation(GstQuery* query) {
  return pools_.decide(*plan_, query, controls_.output_surfaces);
}

Owned<GstBuffer> Stream::repack_for_downstream(GstBuffer* input) {
  if (!pools_.must_repack(*plan_, input)) {
    return nullptr;
  }
  controls_.counters.add(&Stats::copies, 1);
  return plan_->repack(input);
}

// Frames

void Stream::note_input(GstBuffer* input) {
  const GstAllocator* allocator =
      gst_buffer_n_memory(input) > 0 ? gst_buffer_peek_memory(input, 0)->allocator : nullptr;
  if (allocator != nullptr &&
      std::exchange(input_type_, allocator->mem_type) != allocator->mem_type) {
    GST_DEBUG_OBJECT(pads_.element, "input memory is %s", input_type_);
  }
}

void Stream::warn_if_copies_go_on(const Plan::Outcome& outcome, const FurtherFrames& further) {
  constexpr int kLargestLikelyPool = 100;
  frames_copied_in_a_row_ =
      outcome.copies > 0 ? std::min(frames_copied_in_a_row_ + 1, kLargestLikelyPool) : 0;
  const auto has_waited_in_vain = [](const FurtherFrame& frame) {
    return frame.imports->has_waited_in_vain();
  };
  const bool they_go_on = !outcome.awaits_pinning || imports_.has_waited_in_vain() ||
                          std::any_of(further.begin(), further.end(), has_waited_in_vain) ||
                          frames_copied_in_a_row_ == kLargestLikelyPool;
  if (outcome.copies > 0 && they_go_on && !std::exchange(has_warned_of_copies_, true)) {
    further.empty() ? post_copying(pads_.element, plan_->input().kind)
                    : post_copying_an_input(pads_.element);
  }
}

std::optional<BlankMessage> Stream::process(GstBuffer* input, GstBuffer* output,
                                            const FurtherFrames& further) {
  const Trace trace("rowflow frame");
  const auto start = std::chrono::steady_clock::now();
  note_input(input);
  const std::vector<Rect>* regions = regions_.to_hide(*plan_, input, further);
  Plan::Outcome outcome;
  try {
    outcome = plan_->run(input, further, output, regions, controls_.post_messages);
  } catch (const Error& error) {
    if (!leave_gpu(error, plan_->input_caps(), input, output)) {
      throw;
    }
    // This frame's output buffer is of the format and kind that the old plan gave.
    install(planner_.make(plan_->recipe_for(planner_.device())));
    outcome = plan_->run(input, further, output, regions, controls_.post_messages);
  }
  controls_.counters.add_frame(outcome.copies, std::chrono::steady_clock::now() - start);
  if (outcome.compiles > 0) {
    controls_.counters.add(&Stats::compiles, outcome.compiles);
  }
  warn_if_copies_go_on(outcome, further);
  return std::move(outcome.blank_message);
}

void Stream::feed(GstBuffer* input, Owned<GstBuffer> output) {
  const Trace trace("rowflow strip");
  const auto start = std::chrono::steady_clock::now();
  note_input(input);
  if (fields::order_in(input, plan_->input().video) != plan_->input().image.fields ||
      fields::are_single(plan_->input().video)) {
    throw Error(ErrorCode::invalid_argument,
                "the strips of one image cannot be single fields, or interlaced only at times. Put "
                "deinterlace first.");
  }
  // A strip is copied into the ring, and each that this finishes was copied out.
  const int copies = 1 + plan_->strips().feed(input, std::move(output), backlog_);
  controls_.counters.add_frame(copies, std::chrono::steady_clock::now() - start);
}

void Stream::end_image() {
  if (plan_ && plan_->joins_strips()) {
    controls_.counters.add(&Stats::copies, plan_->strips().end_image(backlog_));
  }
}

void Stream::forget_image() {
  if (plan_) {
    plan_->forget();
  }
}

} // namespace rowflow::gst
