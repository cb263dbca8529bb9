#include "backends/cuda/codegen/plane_layout.hpp"

#include "backends/cuda/codegen/program.hpp"
#include "backends/cuda/codegen/source_and_sink.hpp"
#include "backends/cuda/driver/array_plane.hpp"
#include "common/arithmetic.hpp"
#include "image/views.hpp"

namespace rowflow::detail::cuda {
namespace {

int pixel_bytes(const Layout& layout, int channel) {
  return layout.components[channel].step * sample_size(layout.type);
}

bool lanes_are_aligned(const std::uint8_t* first, int pitch, int lane_bytes) {
  return (reinterpret_cast<std::uintptr_t>(first) | pitch) % kernels::vector_bytes(lane_bytes) == 0;
}

} // namespace

int PlaneLayout::Mapping::origin_x() const {
  const Rect& frame = placement.frame;
  return placement.orientation.flip_x ? frame.x + frame.width - 1 : -frame.x;
}

PlaneLayout::PlaneLayout(const Pass& pass, int lane_pixels)
    : input_(&layout_of(pass.source().info.format)), output_(&layout_of(pass.result().info.format)),
      chroma_path_(pass.chroma()), width_(pass.extent().width),
      sink_pixel_bytes_(sink_pixel_bytes(pass.trunk())), gathers_(pass.resampler() != nullptr),
      reads_bitmap_(pass.source().kind == ValueType::bitmap), pixels_(lane_pixels),
      moved_pixels_(moved_chroma_lane_pixels(pass)), chroma_reach_(pass.chroma_reach().x),
      filters_chroma_(pass.any([](const Node& node) { return node.chroma == Chroma::filtered; })) {
  const std::vector<Placement> placements = place_nodes(pass);
  const Wiring wiring(pass);
  main_ = {placements[wiring.source_node], needed_frame(pass, placements, wiring.source_node)};
  if (chroma_path_.moves || chroma_path_.joins) {
    const Pass trunk = pass.trunk();
    const std::vector<Placement> chroma = place_nodes(trunk, input_->components[1]);
    chroma_ = {chroma.front(), needed_chroma(trunk, chroma)};
  }
  loads_ = wiring.planes;
  for (const Wiring::Plane& load : loads_) {
    const Component& channel = layout_of(load.value->info.format).components[load.channel];
    const std::vector<Placement> own = place_nodes(pass, channel);
    load_mappings_.push_back({own[load.node], needed_frame(pass, own, load.node)});
  }
  if (chroma_path_.moves && input_->packs_chroma()) {
    // A mirrored lane's bytes start with its last pixel, which is the second of its pair.
    const int first_luma = main_.origin_x() - (main_.placement.orientation.flip_x ? 1 : 0);
    chroma_shift_ =
        chroma_.origin_x() * pixel_bytes(*input_, 1) - first_luma * pixel_bytes(*input_, 0);
    if (chroma_reach_ > 0 || pass.chroma_reach().y > 0) {
      // Its windows read the chroma of luma's lanes, which may lie a pixel further out.
      const Rect& frame = main_.placement.frame;
      const int margin = chroma_shift_ != 0 ? 1 : 0;
      main_.readable = {frame.x - margin, frame.y, frame.width + 2 * margin, frame.height};
    }
  }
}

bool PlaneLayout::can_align() const { return chroma_shift_ == 0 && width_ % pixels_ == 0; }

bool PlaneLayout::is_skewed() const {
  const int bytes = pixel_bytes(*input_, 0);
  const int first = main_.origin_x() + (main_.placement.orientation.flip_x ? 1 : 0);
  return first * bytes % kernels::vector_bytes(pixels_ * bytes) != 0;
}

bool PlaneLayout::lay_source(const ConstImageView& input, int channel, int pixels,
                             kernels::PlaneArguments& plane) const {
  const Mapping& mapping = channel == 0 ? main_ : chroma_;
  const int index = input_->components[channel].plane;
  plane.readable = bounds_of(mapping.readable);
  if (reads_bitmap_) {
    const kernels::EdgeMap map{input.info.width, input.info.height};
    plane.source = input.planes[0].data + map.origin() * sizeof(kernels::EdgeWord);
    plane.source_pitch = map.pitch() * int{sizeof(kernels::EdgeWord)};
    return true;
  }
  if (gathers_ && input.memory != Memory::array) {
    plane.source = input.planes.at(index).data;
    plane.source_pitch = static_cast<int>(input.planes.at(index).pitch);
    const std::size_t row = row_bytes(input.info, index);
    return lanes_are_aligned(plane.source, plane.source_pitch, 4) && row % 4 == 0 &&
           subsampled(input.info.width, input_->components[channel].shift_x) > 1;
  }
  const bool is_aligned = lay_rows(input, channel, mapping, pixels, plane);
  if (channel == 0 && input.memory != Memory::array &&
      (is_skewed() || input.info.packing != Packing::none)) {
    return lanes_are_aligned(plane.source_begin, plane.source_pitch, 4) &&
           lanes_are_aligned(plane.source_end, 0, 4);
  }
  return is_aligned;
}

bool PlaneLayout::lay_rows(const ConstImageView& input, int channel, const Mapping& mapping,
                           int pixels, kernels::PlaneArguments& plane) const {
  const Layout& layout = layout_of(input.info.format);
  const auto& [frame, orientation] = mapping.placement;
  const int index = layout.components[channel].plane;
  const auto& source = input.planes.at(index);
  const int bytes = pixel_bytes(layout, channel);
  const int origin_y = orientation.flip_y ? frame.y + frame.height - 1 : -frame.y;
  plane.readable = bounds_of(mapping.readable);
  if (input.memory == Memory::array) {
    plane.array = array_plane(input, index).surface;
    plane.array_row_bytes = static_cast<int>(row_bytes(input.info, index));
    plane.array_x = mapping.origin_x() * bytes;
    plane.array_y = origin_y;
    plane.source_pitch = orientation.flip_y ? -1 : 1;
    const int first_lane = plane.array_x + (orientation.flip_x ? bytes : 0);
    return first_lane % kernels::vector_bytes(pixels * bytes) == 0;
  }

  plane.source = source.row(origin_y) + mapping.origin_x() * bytes;
  plane.source_begin = source.data;
  plane.source_end = source.data + plane_extent(input, index);
  plane.source_pitch = static_cast<int>(source.pitch) * (orientation.flip_y ? -1 : 1);

  // A lane at the end of a row reaches past it by less than its own bytes and one word.
  const int overhang = pixels * bytes + 4 + std::abs(chroma_shift_);
  const int unsafe_rows = static_cast<int>(divide_up<std::size_t>(overhang, source.pitch));
  plane.safe_top = frame.y + unsafe_rows;
  plane.safe_bottom = frame.y + frame.height - unsafe_rows;
  return lanes_are_aligned(plane.source + (orientation.flip_x ? bytes : 0), plane.source_pitch,
                           pixels * bytes);
}

bool PlaneLayout::lay_sink(const ImageView& output, int channel, int pixels,
                           kernels::PlaneArguments& plane) const {
  const auto& sink = output.planes.at(output_->components[channel].plane);
  plane.sink = sink.data;
  plane.sink_pitch = static_cast<int>(sink.pitch);
  plane.sink_aligned = lanes_are_aligned(
      plane.sink, plane.sink_pitch,
      pixels * (channel == 0 ? sink_pixel_bytes_ : pixel_bytes(*output_, channel)));
  return plane.sink_aligned;
}

void PlaneLayout::lay(const PassImages& images, RowRange rows, PassLaunch& launch) const {
  const ConstImageView& input = images.source;
  const std::optional<ImageView>& output = images.output;
  kernels::PlaneArguments* planes = launch.planes;
  kernels::PlaneArguments& main = planes[0];
  main.width = width_;
  main.top = rows.top;
  main.bottom = rows.bottom;
  main.chroma_shift = chroma_shift_;
  main.aligned = lay_source(input, 0, pixels_, main);
  if (gathers_ && input_->packs_chroma()) {
    lay_source(input, 1, pixels_ / 2, planes[1]);
  }
  for (int channel = 1; chroma_path_.joins && channel < kernels::kMaxPlaneArguments; ++channel) {
    main.aligned &=
        lay_source(input, channel, pixels_ >> input_->components[channel].shift_x, planes[channel]);
  }
  for (std::size_t i = 0; i < loads_.size(); ++i) {
    const ConstImageView& image = images.loads.at(i);
    const int channel = loads_[i].channel;
    main.aligned &= lay_rows(image, channel, load_mappings_[i],
                             pixels_ >> layout_of(image.info.format).components[channel].shift_x,
                             launch.loads[i]);
  }
  if (!output) {
    return;
  }
  main.aligned &= lay_sink(*output, 0, pixels_, main);

  for (int channel = 1; channel < kernels::kMaxPlaneArguments; ++channel) {
    kernels::PlaneArguments& plane = planes[channel];
    if (chroma_path_.splits) {
      main.aligned &=
          lay_sink(*output, channel, pixels_ >> output_->components[channel].shift_x, plane);
    }
    if (moved_pixels_ > 0 && channel < plane_count(output_->format)) {
      const Component& component = output_->components[channel];
      plane.width = subsampled(width_, component.shift_x);
      plane.top = subsampled(rows.top, component.shift_y);
      plane.bottom = subsampled(rows.bottom, component.shift_y);
      plane.aligned = plane.width % moved_pixels_ == 0;
      plane.aligned &= lay_source(input, channel, moved_pixels_, plane);
      plane.aligned &= lay_sink(*output, channel, moved_pixels_, plane);
      main.aligned &= plane.aligned || !filters_chroma_;
    }
  }
}

int PlaneLayout::cut(const Tiling& tiling, int block_warps, kernels::PlaneArguments* planes) const {
  // Strips hold whole rows of the chroma that a conversion writes.
  const int row_multiple = chroma_path_.splits ? 1 << output_->components[1].shift_y : 1;
  int blocks = 0;
  for (int index = 0; index < kernels::kMaxPlaneArguments; ++index) {
    kernels::PlaneArguments& plane = planes[index];
    plane.first_block = blocks;
    if (plane.top < plane.bottom) {
      plane.span_lanes =
          index == 0 ? tiling.span_lanes
                     : kernels::kWarpLanes - 2 * kernels::halo_lanes(chroma_reach_, moved_pixels_);
      plane.strip_rows = round_up(tiling.strip_rows, row_multiple);
      plane.spans =
          divide_up(plane.width, plane.span_lanes * (index == 0 ? pixels_ : moved_pixels_));
      plane.spans_reciprocal =
          divide_up<kernels::u64>(1ULL << kernels::kReciprocalBits, plane.spans);
      blocks += divide_up(plane.spans * divide_up(plane.bottom - plane.top, plane.strip_rows),
                          block_warps);
    }
  }
  return blocks;
}

} // namespace rowflow::detail::cuda
