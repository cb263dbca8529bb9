#include "stream/plan.hpp"

#include "caps/fields.hpp"
#include "common/trace.hpp"
#include "metas/boxes.hpp"
#include "stream/input_access.hpp"

#include <rowflow/error.hpp>

#include <string_view>

namespace rowflow::gst {
namespace {

Chain followed_by(const Chain& chain, const std::optional<Chain>& conversion) {
  return conversion ? chain.then(*conversion) : chain;
}

FrameFormat output_of(const Recipe& recipe, const ImageInfo& input) {
  const std::optional<TensorInfo> tensor = recipe.chain.tensor_info(input);
  return tensor ? FrameFormat(*tensor) : FrameFormat(recipe.output.caps.get());
}

} // namespace

Plan::Plan(Recipe recipe, Imports& imports, const Plan* earlier)
    : recipe_(std::move(recipe)), imports_(imports),
      whole_chain_(followed_by(chain(), recipe_.output.conversion)), input_(input_caps(), chain()),
      output_(output_of(recipe_, input_.image)),
      shows_input_(!chain().has_before("input") && !chain().has_before("load")) {
  const Trace trace("rowflow plan");
  const std::optional<StreamMode> continuous = recipe_.continuous;
  if (continuous && StripFilter::is_needed(whole_chain_, input_.image, *continuous)) {
    strips_ = std::make_unique<StripFilter>(device(), imports, whole_chain_, input_, output_,
                                            *continuous);
    return;
  }
  if (earlier != nullptr && earlier->filters_ && earlier->further() == further() &&
      earlier->filters_->suit(device(), whole_chain_, input_)) {
    filters_ = earlier->filters_;
    earlier_compiles_ = filters_->compiles();
  } else {
    filters_ = std::make_shared<Filters>(device(), whole_chain_, input_);
  }
  filters_->prepare(input_.image.fields).expect(expected().memory);
  if (expected().interlaced_frames) {
    filters_->prepare(FieldOrder::top_first).expect(expected().memory);
  }
  passes_through_ = whole_chain_.effect() == Effect::none && input_.kind == output_.kind;
  does_nothing_ = passes_through_ && whole_chain_.to_string() == "copy";
  takes_regions_ = whole_chain_.hides_regions();
  expects_regions_ = whole_chain_.expects_regions();
}

const RegionMap& Plan::region_map(const GstBuffer* input) const {
  ImageInfo frame = input_.image;
  frame.fields = fields::order_in(input, input_.video);
  std::optional<RegionMap>& map = region_maps_.at(frame.fields != FieldOrder::progressive ? 1 : 0);
  if (!map && fields::are_single(input_.video)) {
    // No pixel moves, and boxes count the rows of the whole frame.
    map.emplace(Chain::parse("copy"), ImageInfo{frame.format, frame.width, input_.video.height});
  }
  return map ? *map : map.emplace(chain(), frame);
}

Recipe Plan::recipe_for(SharedDevice other) const {
  return {chain(),
          Owned<GstCaps>(gst_caps_ref(input_caps())),
          {recipe_.output.conversion, Owned<GstCaps>(gst_caps_ref(output_caps())),
           recipe_.output.is_relabelled},
          std::move(other),
          std::nullopt,
          further()};
}

bool Plan::preserves(const GstMeta& meta, GstBuffer* input) const {
  if (holds_boxes(meta)) {
    return shows_input_;
  }
  const GType api = meta.info->api;
  // The first would keep upstream's buffer from its pool, and the second has been carried out.
  if (api == GST_PARENT_BUFFER_META_API_TYPE ||
      (api == GST_VIDEO_CROP_META_API_TYPE && defining_crop(input, input_.video) != nullptr)) {
    return false;
  }
  const Effect effect = chain().effect();
  const bool same_colors =
      input_.video.finfo == output_.video.finfo &&
      gst_video_colorimetry_is_equal(&input_.video.colorimetry, &output_.video.colorimetry);

  // A meta's tags name what it depends on. One that we do not know might be the pixels' values.
  const gchar* const* tags = gst_meta_api_type_get_tags(api);
  for (; tags != nullptr && *tags != nullptr; ++tags) {
    const std::string_view tag = *tags;
    const bool holds = tag == GST_META_TAG_VIDEO_STR ||
                       (tag == GST_META_TAG_VIDEO_COLORSPACE_STR && same_colors) ||
                       (tag == GST_META_TAG_VIDEO_ORIENTATION_STR && effect < Effect::positions) ||
                       (tag == GST_META_TAG_VIDEO_SIZE_STR && effect < Effect::size);
    if (!holds) {
      return false;
    }
  }
  return true;
}

bool Plan::set_levels(const Chain& chain) {
  Chain changed = recipe_.chain;
  if (!filters_ || !changed.set_levels(chain)) {
    return false;
  }
  Chain whole = followed_by(changed, recipe_.output.conversion);
  if (!filters_->set_levels(whole)) {
    return false;
  }
  recipe_.chain = std::move(changed);
  whole_chain_ = std::move(whole);
  return true;
}

void Plan::forget() { strips_ ? strips_->reset() : filters_->reset(); }

Plan::Outcome Plan::run(GstBuffer* input, const FurtherFrames& further, GstBuffer* output,
                        const std::vector<Rect>* regions, bool posts_message) {
  if (does_nothing_) {
    return {};
  }
  SubmitOptions options;
  const InputAccess from({{}, &input_, &imports_, input, std::nullopt, nullptr}, recipe_.further,
                         further, device(), options);
  const int compiled = compiles();
  Filter& filter = filters_->for_frame(input, input_.video);
  const FieldOrder order = filter.input_info().fields;
  recipe_.expected = {
      from.main_view().memory,
      expected().interlaced_frames ||
          (order != FieldOrder::progressive && input_.image.fields == FieldOrder::progressive)};
  std::optional<FrameAccess> to;
  if (output != nullptr) {
    to.emplace(output, output_, GST_MAP_WRITE, device(), imports_);
    fields::write(output, input_.video, order, filter.output_info().fields);
  }
  if (regions != nullptr) {
    options.with_regions(regions->data(), regions->size());
  }
  Ticket ticket = to ? filter.submit(from.main_view(), to->view(), options)
                     : filter.submit(from.main_view(), options);
  std::optional<BlankMessage> message;
  if (posts_message && !statistics_.empty()) {
    message.emplace(statistics_);
  }
  const RunReport report = ticket.wait(statistics_);
  return {static_cast<int>(report.copies) + from.copies(), compiles() - compiled,
          from.awaits_pinning(), std::move(message)};
}

bool Plan::is_in_reach_of(const SharedDevice& other, GstBuffer* input, GstBuffer* output) const {
  try {
    const FrameAccess from(input, input_, GST_MAP_READ, other, imports_);
    if (output != nullptr) {
      const FrameAccess to(output, output_, GST_MAP_WRITE, other, imports_);
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

Owned<GstBuffer> Plan::repack(GstBuffer* input) const {
  const gsize size = input_.video.size;
  Owned<GstBuffer> output(gst_buffer_new_allocate(nullptr, size, nullptr));
  gst_buffer_memset(output.get(), 0, 0, size);
  const FrameAccess from(input, input_, GST_MAP_READ, device(), imports_);
  const FrameAccess to(output.get(), input_, GST_MAP_WRITE, device(), imports_);
  copy(device()->device, from.view(), to.view());
  return output;
}

} // namespace rowflow::gst
