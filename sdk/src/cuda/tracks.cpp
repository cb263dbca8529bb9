#include "cuda/tracks.hpp"

#include "common/arithmetic.hpp"
#include "cuda/array_plane.hpp"
#include "cuda/ends.hpp"
#include "cuda/program.hpp"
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

int Tracks::Mapping::origin_x() const {
  const Rect& frame = placement.frame;
  return placement.orientation.flip_x ? frame.x + frame.width - 1 : -frame.x;
}

Tracks::Tracks(const Pass& pass, int lane_pixels)
    : input_(&layout_of(pass.front().input.format)), output_(&layout_of(pass.back().output.format)),
      route_(route_chroma(pass)), width_(pass.back().extent().width),
      sink_pixel_bytes_(sink_pixel_bytes(pass)), gathers_(gather_in(pass) != nullptr),
      draws_edges_(pass.front().is_any<EdgeOperation>()), pixels_(lane_pixels),
      moved_pixels_(moved_chroma_lane_pixels(pass)) {
  const std::vector<Placement> placements = place_steps(pass);
  main_ = {placements.front(), needed_frame(pass, placements)};
  if (route_.moves || route_.joins) {
    const std::vector<Placement> chroma = place_steps(pass, input_->components[1]);
    chroma_ = {chroma.front(), chroma.back().frame};
  }
  if (route_.moves && input_->packs_chroma()) {
    // A mirrored lane's bytes start with its last pixel, which is the second of its pair.
    const int first_luma = main_.origin_x() - (main_.placement.orientation.flip_x ? 1 : 0);
    chroma_shift_ =
        chroma_.origin_x() * pixel_bytes(*input_, 1) - first_luma * pixel_bytes(*input_, 0);
  }
}

bool Tracks::can_align() const { return chroma_shift_ == 0 && width_ % pixels_ == 0; }

bool Tracks::is_skewed() const {
  const int bytes = pixel_bytes(*input_, 0);
  const int first = main_.origin_x() + (main_.placement.orientation.flip_x ? 1 : 0);
  return first * bytes % kernels::vector_bytes(pixels_ * bytes) != 0;
}

bool Tracks::lay_source(const ConstImageView& input, int channel, int pixels,
                        kernels::Track& track) const {
  const Mapping& mapping = channel == 0 ? main_ : chroma_;
  const auto& [frame, orientation] = mapping.placement;
  const int plane = input_->components[channel].plane;
  const auto& source = input.planes.at(plane);
  const int bytes = pixel_bytes(*input_, channel);
  const int origin_y = orientation.flip_y ? frame.y + frame.height - 1 : -frame.y;
  track.readable = bounds_of(mapping.readable);
  if (draws_edges_) {
    return true;
  }
  if (input.memory == Memory::array) {
    track.array = array_plane(input, plane).surface;
    track.array_row_bytes = static_cast<int>(row_bytes(input.info, plane));
    track.array_x = mapping.origin_x() * bytes;
    track.array_y = origin_y;
    track.source_pitch = orientation.flip_y ? -1 : 1;
    const int first_lane = track.array_x + (orientation.flip_x ? bytes : 0);
    return first_lane % kernels::vector_bytes(pixels * bytes) == 0;
  }
  if (gathers_) {
    track.source = source.data;
    track.source_pitch = static_cast<int>(source.pitch);
    const std::size_t row = row_bytes(input.info, plane);
    return lanes_are_aligned(track.source, track.source_pitch, 4) && row % 4 == 0 &&
           subsampled(input.info.width, input_->components[channel].shift_x) > 1;
  }
  track.source = source.row(origin_y) + mapping.origin_x() * bytes;
  track.source_begin = source.data;
  track.source_end = source.data + plane_extent(input, plane);
  track.source_pitch = static_cast<int>(source.pitch) * (orientation.flip_y ? -1 : 1);
  // A lane at the end of a row reaches past it by less than its own bytes and one word.
  const int overhang = pixels * bytes + 4 + std::abs(chroma_shift_);
  const int unsafe_rows = static_cast<int>(divide_up<std::size_t>(overhang, source.pitch));
  track.safe_top = frame.y + unsafe_rows;
  track.safe_bottom = frame.y + frame.height - unsafe_rows;
  if (channel == 0 && is_skewed()) {
    return lanes_are_aligned(track.source_begin, track.source_pitch, 4) &&
           lanes_are_aligned(track.source_end, 0, 4);
  }
  return lanes_are_aligned(track.source + (orientation.flip_x ? bytes : 0), track.source_pitch,
                           pixels * bytes);
}

bool Tracks::lay_sink(const ImageView& output, int channel, int pixels,
                      kernels::Track& track) const {
  const auto& sink = output.planes.at(output_->components[channel].plane);
  track.sink = sink.data;
  track.sink_pitch = static_cast<int>(sink.pitch);
  track.sink_aligned = lanes_are_aligned(
      track.sink, track.sink_pitch,
      pixels * (channel == 0 ? sink_pixel_bytes_ : pixel_bytes(*output_, channel)));
  return track.sink_aligned;
}

void Tracks::lay(const ConstImageView& input, const std::optional<ImageView>& output, RowRange rows,
                 kernels::Track* tracks) const {
  kernels::Track& main = tracks[0];
  main.width = width_;
  main.top = rows.top;
  main.bottom = rows.bottom;
  main.chroma_shift = chroma_shift_;
  main.aligned = lay_source(input, 0, pixels_, main);
  if (gathers_ && input_->packs_chroma()) {
    lay_source(input, 1, pixels_ / 2, tracks[1]);
  }
  for (int channel = 1; route_.joins && channel < kernels::kMaxTracks; ++channel) {
    main.aligned &=
        lay_source(input, channel, pixels_ >> input_->components[channel].shift_x, tracks[channel]);
  }
  if (!output) {
    return;
  }
  main.aligned &= lay_sink(*output, 0, pixels_, main);

  for (int channel = 1; channel < kernels::kMaxTracks; ++channel) {
    kernels::Track& track = tracks[channel];
    if (route_.splits) {
      main.aligned &=
          lay_sink(*output, channel, pixels_ >> output_->components[channel].shift_x, track);
    }
    if (moved_pixels_ > 0 && channel < plane_count(output_->format)) {
      const Component& component = output_->components[channel];
      track.width = subsampled(width_, component.shift_x);
      track.top = subsampled(rows.top, component.shift_y);
      track.bottom = subsampled(rows.bottom, component.shift_y);
      track.aligned = track.width % moved_pixels_ == 0;
      track.aligned &= lay_source(input, channel, moved_pixels_, track);
      track.aligned &= lay_sink(*output, channel, moved_pixels_, track);
    }
  }
}

int Tracks::cut(const Tiling& tiling, int block_warps, kernels::Track* tracks) const {
  // Strips hold whole rows of the chroma that a conversion writes.
  const int row_multiple = route_.splits ? 1 << output_->components[1].shift_y : 1;
  int blocks = 0;
  for (int index = 0; index < kernels::kMaxTracks; ++index) {
    kernels::Track& track = tracks[index];
    track.first_block = blocks;
    if (track.top < track.bottom) {
      track.span_lanes = index == 0 ? tiling.span_lanes : kernels::kWarpLanes;
      track.strip_rows = round_up(tiling.strip_rows, row_multiple);
      track.spans =
          divide_up(track.width, track.span_lanes * (index == 0 ? pixels_ : moved_pixels_));
      track.spans_reciprocal =
          divide_up<kernels::u64>(1ULL << kernels::kReciprocalBits, track.spans);
      blocks += divide_up(track.spans * divide_up(track.bottom - track.top, track.strip_rows),
                          block_warps);
    }
  }
  return blocks;
}

} // namespace rowflow::detail::cuda
