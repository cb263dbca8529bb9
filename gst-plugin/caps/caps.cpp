#include "caps/caps.hpp"

#include "caps/bayer.hpp"
#include "caps/fields.hpp"
#include "caps/formats.hpp"
#include "caps/opposites.hpp"
#include "caps/tensor_caps.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace rowflow::gst {
namespace {

/// Frames of any size and rate, in those of the formats that pass the test.
template <class Test> Owned<GstCaps> frames_in(const MemoryKinds& kinds, const Test& passes) {
  Owned<GstCaps> caps(gst_caps_new_empty());
  for (const MemoryKind kind : kinds) {
    std::vector<const char*> names;
    for (const Format format : formats_with_caps()) {
      if (may_hold(kind, format) && passes(kind, format)) {
        names.push_back(caps_name(format));
      }
    }
    if (!names.empty()) {
      Owned<GstStructure> structure(gst_structure_new_empty(kRawVideo));
      set_formats(structure.get(), names);
      gst_structure_set(structure.get(), "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1,
                        nullptr);
      allow_any_size(structure.get());
      merge(caps, std::move(structure), kind);
    }
  }
  return caps;
}

/// The raw video that some chain can take or give in these kinds of memory.
Owned<GstCaps> video_caps(const MemoryKinds& kinds) {
  return frames_in(kinds, [](MemoryKind /*kind*/, Format /*format*/) { return true; });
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
      if (is_listed(i) && allows_format(gst_caps_get_structure(caps.get(), i), format) &&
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
    result.reset(gst_caps_merge_structure_full(
        result.release(), structure.release(),
        gst_caps_features_copy(gst_caps_get_features(caps.get(), i))));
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

/// Sets of caps of whole frames for the other pad, the best first.
std::vector<Owned<GstCaps>> frame_choices(const Chain& chain, GstPadDirection direction,
                                          GstCaps* caps, const MemoryKinds& kinds) {
  const bool from_input = direction == GST_PAD_SINK;
  const bool takes_bayer = chain.has("debayer");
  const Owned<GstCaps> known =
      from_input && !takes_bayer ? video_caps(kinds) : frame_caps(direction, kinds);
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
    for (Owned<GstCaps>* set : {&gray, &opposites.doubtful}) {
      sets.push_back(bayer::held_by(set->get(), chain.to_string()));
      sets.push_back(std::move(*set));
    }
  } else {
    sets.push_back(std::move(opposites.direct));
    sets.push_back(std::move(opposites.converted));
    sets.push_back(std::move(opposites.doubtful));
  }
  return sets;
}

/// Those, and then the same for single fields.
std::vector<Owned<GstCaps>> choices(const Chain& chain, GstPadDirection direction, GstCaps* caps,
                                    const MemoryKinds& kinds) {
  std::vector<Owned<GstCaps>> sets = frame_choices(chain, direction, caps, kinds);
  if (fields::may_be_single(chain)) {
    for (const Owned<GstCaps>& set : frame_choices(
             chain, direction, fields::single_as_plain(caps).get(), {MemoryKind::system})) {
      sets.push_back(fields::as_single(set.get()));
    }
  }
  return sets;
}

} // namespace

Owned<GstCaps> frame_caps(GstPadDirection pad, const MemoryKinds& kinds) {
  Owned<GstCaps> caps = video_caps(kinds);
  gst_caps_append(
      caps.get(),
      (pad == GST_PAD_SINK ? bayer::held_by(caps.get()) : tensor_caps::any()).release());
  return caps;
}

Owned<GstCaps> within(GstCaps* filter, Owned<GstCaps> caps) {
  return filter != nullptr
             ? Owned<GstCaps>(gst_caps_intersect_full(filter, caps.get(), GST_CAPS_INTERSECT_FIRST))
             : std::move(caps);
}

Owned<GstCaps> template_caps(GstPadDirection pad, const MemoryKinds& kinds) {
  Owned<GstCaps> caps = frame_caps(pad, kinds);
  gst_caps_append(caps.get(), fields::as_single(caps.get()).release());
  return caps;
}

Owned<GstCaps> refused_caps(const Chain& chain, const MemoryKinds& kinds) {
  const std::vector<FormatPair> pairs = format_pairs(chain);
  Owned<GstCaps> caps = frames_in(all_kinds(), [&](MemoryKind kind, Format format) {
    return std::count(kinds.begin(), kinds.end(), kind) == 0 || !can_hold(kind, format) ||
           std::none_of(pairs.begin(), pairs.end(),
                        [&](FormatPair pair) { return pair.input == format; });
  });
  const Owned<GstCaps> all = video_caps({MemoryKind::system});
  Owned<GstCaps> mosaics = bayer::held_by((chain.has("debayer") ? caps : all).get());
  Owned<GstCaps> single = fields::as_single((fields::may_be_single(chain) ? caps : all).get());
  gst_caps_append(caps.get(), mosaics.release());
  gst_caps_append(caps.get(), single.release());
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
