#include "caps/caps.hpp"

#include "caps/bayer.hpp"
#include "caps/formats.hpp"
#include "caps/pixel_shape.hpp"
#include "caps/tensor_caps.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace rowflow::gst {
namespace {

struct FormatPair {
  Format input;
  Format output; ///< It may have no caps.
};

/// Formats that pass unchanged come first, so that a source with a choice sends what is wanted.
std::vector<FormatPair> format_pairs(const Chain& chain) {
  std::vector<FormatPair> pairs;
  for (const Format input : formats_with_caps()) {
    if (const std::optional<Format> output = chain.output_format(input)) {
      pairs.push_back({input, *output});
    }
  }
  // Offering nothing would say only "could not link". Planning says what is wrong with the chain.
  if (pairs.empty()) {
    for (const Format input : formats_with_caps()) {
      pairs.push_back({input, input});
    }
  }
  std::stable_partition(pairs.begin(), pairs.end(),
                        [](const FormatPair& pair) { return pair.input == pair.output; });
  return pairs;
}

bool allows(const GstStructure* structure, Format format) {
  return has_caps(format) && allows_format(structure, caps_name(format));
}

std::vector<const char*> names_in(MemoryKind kind, const std::vector<Format>& formats,
                                  bool (*holds)(MemoryKind, Format) = can_hold) {
  std::vector<const char*> names;
  for (const Format format : formats) {
    if (holds(kind, format)) {
      names.push_back(caps_name(format));
    }
  }
  return names;
}

void allow_any_size(GstStructure* structure) {
  gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, kMaxSide, "height",
                    GST_TYPE_INT_RANGE, 1, kMaxSide, nullptr);
}

void add(Owned<GstCaps>& caps, Owned<GstStructure> structure, MemoryKind kind) {
  caps.reset(gst_caps_merge_structure_full(caps.release(), structure.release(), features_of(kind)));
}

/// The same caps, with those of each kind of memory together and in the order of `kinds`.
Owned<GstCaps> in_order_of(const MemoryKinds& kinds, const GstCaps* caps) {
  Owned<GstCaps> ordered(gst_caps_new_empty());
  for (const MemoryKind kind : kinds) {
    for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
      if (kind_of(caps, i) == kind) {
        gst_caps_append(ordered.get(), gst_caps_copy_nth(caps, i));
      }
    }
  }
  return ordered;
}

/// nvvidconv takes the last NVMM structure, or the first of system memory, and keeps its input's
/// format only if that one has it. So each structure of `kind` gets all their formats, which mostly
/// leaves one. It would also state a colorimetry that it is asked for without converting to it.
Owned<GstCaps> with_one_list(MemoryKind kind, Owned<GstCaps> caps) {
  const auto is_listed = [&](guint i) {
    return kind_of(caps.get(), i) == kind &&
           gst_structure_has_name(gst_caps_get_structure(caps.get(), i), kRawVideo);
  };
  std::vector<Format> formats;
  for (guint i = 0; i < gst_caps_get_size(caps.get()); ++i) {
    for (const Format format : formats_with_caps()) {
      if (is_listed(i) && allows(gst_caps_get_structure(caps.get(), i), format) &&
          std::find(formats.begin(), formats.end(), format) == formats.end()) {
        formats.push_back(format);
      }
    }
  }
  if (formats.empty()) {
    return caps;
  }
  Owned<GstCaps> result(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(caps.get()); ++i) {
    Owned<GstStructure> structure(gst_structure_copy(gst_caps_get_structure(caps.get(), i)));
    if (is_listed(i)) {
      set_formats(structure.get(), names_in(kind, formats));
      forget_color(structure.get());
    }
    add(result, std::move(structure), kind_of(caps.get(), i));
  }
  return result;
}

/// Of the sets for the sink pad, what an upstream that can send `filter` is offered.
Owned<GstCaps> offer_upstream(std::vector<Owned<GstCaps>> sets, GstCaps* filter,
                              const MemoryKinds& kinds) {
  // Left to itself, cudaupload would pass system memory on to us, so the kinds go in our order.
  Owned<GstCaps> offer(gst_caps_new_empty());
  if (filter == nullptr) {
    for (const Owned<GstCaps>& set : sets) {
      offer.reset(gst_caps_merge(offer.release(), in_order_of(kinds, set.get()).release()));
    }
    return with_one_list(MemoryKind::nvmm, std::move(offer));
  }
  // If upstream has the best, it hears of no other: order alone would not stop videoconvert from
  // passing its input on, nor a camera from its own choice, nor nvvidconv from staying in NVMM.
  for (auto set = sets.begin(); set != sets.end() && gst_caps_is_empty(offer.get()); ++set) {
    if (has_kind(filter, MemoryKind::nvmm)) {
      *set = with_one_list(MemoryKind::system, with_one_list(MemoryKind::nvmm, std::move(*set)));
    }
    offer.reset(gst_caps_intersect_full(filter, set->get(), GST_CAPS_INTERSECT_FIRST));
  }
  const bool system_will_do =
      kinds.front() == MemoryKind::system && has_kind(offer.get(), MemoryKind::system);
  return in_order_of(system_will_do ? MemoryKinds{MemoryKind::system} : kinds, offer.get());
}

/// Collects what may be opposite the structures that it is given.
class Opposites {
public:
  explicit Opposites(const Chain& chain)
      : chain_(chain), pairs_(format_pairs(chain)), gives_tensors_(chain.has("tensor")) {}

  void add_outputs(const GstStructure* input, MemoryKind kind) {
    for (const FormatPair pair : pairs_) {
      if (!allows(input, pair.input)) {
        continue;
      }
      if (gives_tensors_) {
        add(direct, tensor_caps::made_from(input, pair.output), MemoryKind::system);
        continue;
      }
      Owned<GstStructure> output = opposite_of(input);
      if (chain_.effect() == Effect::size) {
        set_output_size(output.get(), pair.input, input);
      }
      if (has_caps(pair.output) && can_hold(kind, pair.output)) {
        add(direct, with_format(output.get(), pair.output, pair), kind);
      }
      add_converted(std::move(output), formats_with_caps(), kind);
    }
  }

  void add_inputs(const GstStructure* output, MemoryKind kind) {
    if (gives_tensors_ == (gst_structure_has_name(output, kRawVideo) != FALSE)) {
      return;
    }
    std::vector<Format> convertible;
    for (const FormatPair pair : pairs_) {
      convertible.push_back(pair.input);
      if (!can_hold(kind, pair.input)) {
        continue;
      }
      if (gives_tensors_) {
        if (const Owned<GstStructure> video = tensor_caps::source_of(output, pair.output)) {
          add(direct, with_format(opposite_of(video.get()).get(), pair.input, pair), kind);
        }
      } else if (allows(output, pair.output)) {
        add(direct, with_format(opposite_of(output).get(), pair.input, pair), kind);
      }
    }
    if (!gives_tensors_) {
      add_converted(opposite_of(output), convertible, kind);
    }
  }

  Owned<GstCaps> direct{gst_caps_new_empty()};    ///< Through the chain as it is.
  Owned<GstCaps> converted{gst_caps_new_empty()}; ///< With a `convert` after it.

private:
  /// All but the format.
  Owned<GstStructure> opposite_of(const GstStructure* given) const {
    Owned<GstStructure> opposite(gst_structure_copy(given));
    if (chain_.effect() == Effect::size) {
      allow_any_size(opposite.get());
    }
    offer_pixel_shape(chain_, opposite.get());
    forget_surface(opposite.get());
    return opposite;
  }

  Owned<GstStructure> with_format(const GstStructure* opposite, Format format, FormatPair pair) {
    Owned<GstStructure> result(gst_structure_copy(opposite));
    set_formats(result.get(), {caps_name(format)});
    if (pair.input != pair.output) {
      forget_color(result.get());
    } else if (gst_structure_has_field(opposite, "colorimetry") &&
               changes_colorimetry(pair.input)) {
      gst_structure_remove_field(result.get(), "colorimetry");
    }
    return result;
  }

  void add_converted(Owned<GstStructure> opposite, const std::vector<Format>& formats,
                     MemoryKind kind) {
    if (const std::vector<const char*> names = names_in(kind, formats); !names.empty()) {
      set_formats(opposite.get(), names);
      forget_color(opposite.get());
      add(converted, std::move(opposite), kind);
    }
  }

  /// Unless `input` has several sizes, or one that the chain refuses.
  void set_output_size(GstStructure* output, Format format, const GstStructure* input) {
    ImageInfo info{format};
    if (is_gray(format)) {
      info.mosaic = Mosaic::rggb; // Any will do for a `debayer` that takes it from caps.
    }
    if (gst_structure_get_int(input, "width", &info.width) &&
        gst_structure_get_int(input, "height", &info.height)) {
      if (const std::optional<ImageInfo>& result = result_of(info)) {
        set_size(output, *result);
      }
    }
  }

  bool changes_colorimetry(Format format) {
    constexpr int kAmpleSide = 32768;
    const auto changes = [&](ColorMatrix matrix, ColorRange range) {
      // If the chain refuses this size, planning finds out with the real one.
      const std::optional<ImageInfo>& output =
          result_of({format, kAmpleSide, kAmpleSide, matrix, range});
      return !output || output->matrix != matrix || output->range != range;
    };
    return changes(ColorMatrix::bt601, ColorRange::full) ||
           changes(ColorMatrix::bt709, ColorRange::limited);
  }

  /// Nothing if the chain refuses it. A camera lists each size many times, and the chain parses
  /// its calibration at each call.
  const std::optional<ImageInfo>& result_of(const ImageInfo& input) {
    const auto [entry, is_new] =
        results_.try_emplace({input.format, input.width, input.height, input.matrix, input.range});
    try {
      if (is_new) {
        entry->second = chain_.output_info(input);
      }
    } catch (const Error&) {
      entry->second.reset();
    }
    return entry->second;
  }

  const Chain& chain_;
  std::vector<FormatPair> pairs_;
  bool gives_tensors_;
  std::map<std::tuple<Format, int, int, ColorMatrix, ColorRange>, std::optional<ImageInfo>>
      results_;
};

/// Sets of caps for the other pad, the best first.
std::vector<Owned<GstCaps>> choices(const Chain& chain, GstPadDirection direction, GstCaps* caps,
                                    const MemoryKinds& kinds) {
  const bool from_input = direction == GST_PAD_SINK;
  const bool takes_bayer = chain.has("debayer");
  const Owned<GstCaps> known =
      from_input && !takes_bayer ? video_caps(kinds) : template_caps(direction, kinds);
  const Owned<GstCaps> usable = bayer::as_gray(
      Owned<GstCaps>(gst_caps_intersect_full(caps, known.get(), GST_CAPS_INTERSECT_FIRST)).get());

  Opposites opposites(chain);
  // Frames stay in their kind of memory unless a neighbour insists.
  for (const bool stays : {true, false}) {
    for (guint i = 0; i < gst_caps_get_size(usable.get()); ++i) {
      const GstStructure* given = gst_caps_get_structure(usable.get(), i);
      for (const MemoryKind kind : kinds) {
        if ((kind == kind_of(usable.get(), i)) == stays) {
          from_input ? opposites.add_outputs(given, kind) : opposites.add_inputs(given, kind);
        }
      }
    }
  }

  std::vector<Owned<GstCaps>> sets;
  if (!from_input && takes_bayer) {
    // A sensor's depth is not given up to save a conversion.
    Owned<GstCaps> gray(gst_caps_merge(opposites.direct.release(), opposites.converted.release()));
    sets.push_back(bayer::held_by(gray.get(), chain.to_string()));
    sets.push_back(std::move(gray));
  } else {
    sets.push_back(std::move(opposites.direct));
    sets.push_back(std::move(opposites.converted));
  }
  return sets;
}

} // namespace

Owned<GstCaps> video_caps(const MemoryKinds& kinds) {
  Owned<GstCaps> caps(gst_caps_new_empty());
  for (const MemoryKind kind : kinds) {
    Owned<GstStructure> structure(gst_structure_new_empty(kRawVideo));
    set_formats(structure.get(), names_in(kind, formats_with_caps(), may_hold));
    gst_structure_set(structure.get(), "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1,
                      nullptr);
    allow_any_size(structure.get());
    add(caps, std::move(structure), kind);
  }
  return caps;
}

Owned<GstCaps> template_caps(GstPadDirection pad, const MemoryKinds& kinds) {
  Owned<GstCaps> caps = video_caps(kinds);
  gst_caps_append(
      caps.get(),
      (pad == GST_PAD_SINK ? bayer::held_by(caps.get()) : tensor_caps::any()).release());
  return caps;
}

Owned<GstCaps> opposite_caps(const Chain& chain, GstPadDirection direction, GstCaps* caps,
                             GstCaps* filter, const MemoryKinds& kinds) {
  std::vector<Owned<GstCaps>> sets = choices(chain, direction, caps, kinds);
  if (direction == GST_PAD_SRC) {
    return offer_upstream(std::move(sets), filter, kinds);
  }
  Owned<GstCaps> result(gst_caps_new_empty());
  for (Owned<GstCaps>& set : sets) {
    if (filter != nullptr) {
      set.reset(gst_caps_intersect_full(filter, set.get(), GST_CAPS_INTERSECT_FIRST));
    }
    result.reset(gst_caps_merge(result.release(), set.release()));
  }
  return result;
}

} // namespace rowflow::gst
