#include "mix/offers.hpp"

#include "caps/bayer.hpp"
#include "caps/caps.hpp"
#include "caps/output.hpp"
#include "element/shared.hpp"
#include "mix/input_pads.hpp"

#include <string>

namespace rowflow::gst::mix {
namespace {

Owned<GstCaps> fitting_caps(const Chain& chain, const std::string& input, const Pads& pads,
                            GstCaps* filter, const MemoryKinds& kinds) {
  const bool is_mosaic = chain.has_after("debayer", input);
  // Downstream has a say in the frames that the output is made from.
  if (input.empty() && !chain.has_before("input") && chain.has("debayer") == is_mosaic) {
    const Owned<GstCaps> wanted(gst_pad_peer_query_caps(pads.source, nullptr));
    return opposite_caps(chain, GST_PAD_SRC, wanted.get(), filter, kinds);
  }
  return opposite_caps(Chain::parse(is_mosaic ? "debayer" : "copy"), GST_PAD_SRC,
                       frame_caps(GST_PAD_SRC, kinds).get(), filter, kinds);
}

} // namespace

Owned<GstCaps> offer_on(GstPad* pad, const Pads& pads, const Controls& controls, GstCaps* filter) {
  Owned<GstCaps> any = within(filter, frame_caps(GST_PAD_SINK, all_kinds()));
  const ChainSlot::Setting setting = controls.chains.current();
  if (!setting->chain) {
    return any;
  }
  Owned<GstCaps> fitting = within(
      fitting_caps(*setting->chain, input_of(pad), pads, filter, kinds_on_offer(controls)).get(),
      frame_caps(GST_PAD_SINK, all_kinds()));
  const bool is_being_linked = controls.running_on == Backend::automatic || !gst_pad_is_linked(pad);
  if (gst_caps_is_empty(fitting.get()) || (is_being_linked && filter == nullptr)) {
    return Owned<GstCaps>(gst_caps_merge(fitting.release(), any.release()));
  }
  return fitting;
}

void require_readable(const GstCaps* caps, const Controls& controls) {
  const bool is_mosaic = bayer::is_in(caps) && controls.chains.current()->chain->has("debayer");
  explain_refusal(Chain::parse(is_mosaic ? "debayer" : "copy"), caps, kinds_on_offer(controls));
}

} // namespace rowflow::gst::mix
