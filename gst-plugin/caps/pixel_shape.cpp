#include "caps/pixel_shape.hpp"

#include <rowflow/describe.hpp>

#include <string>
#include <utility>

namespace rowflow::gst {
namespace {

constexpr const char* kField = "pixel-aspect-ratio";

struct Ratio {
  int width = 1;
  int height = 1;

  /// Exact while caps can hold the result.
  void multiply(int numerator, int denominator) {
    if (gst_util_fraction_multiply(width, height, numerator, denominator, &width, &height) ==
        FALSE) {
      gst_util_double_to_fraction(1.0 * width / height * numerator / denominator, &width, &height);
    }
  }
};

bool read(const GstStructure* structure, Ratio& ratio) {
  Ratio stated;
  const bool is_usable =
      gst_structure_get_fraction(structure, kField, &stated.width, &stated.height) != FALSE &&
      stated.width > 0;
  ratio = is_usable ? stated : Ratio{};
  return is_usable;
}

void write(GstStructure* structure, const Ratio& ratio) {
  gst_structure_set(structure, kField, GST_TYPE_FRACTION, ratio.width, ratio.height, nullptr);
}

/// For either pad, since the inverse of an inverse is the same.
void invert(GstStructure* structure) {
  if (Ratio ratio; read(structure, ratio)) {
    write(structure, {ratio.height, ratio.width});
  } else {
    gst_structure_remove_field(structure, kField);
  }
}

/// The text of the pass's first stage that begins with `start`. Empty if it has none.
std::string stage_in(const PassInfo& pass, const std::string& start) {
  const std::string joint = " | ";
  const std::size_t at = (joint + pass.stages).find(joint + start);
  return at == std::string::npos ? "" : pass.stages.substr(at, pass.stages.find(joint, at) - at);
}

/// A transposition has a pass to itself, and nothing else in the pass of a resize changes the size.
Ratio after_resizing(Ratio ratio, const Chain& chain, const ImageInfo& input) {
  for (const PassInfo& pass : explain(chain, input)) {
    const std::string resize = stage_in(pass, "resize(");
    if (pass.stages == "transpose" || Chain::parse(stage_in(pass, "rotate(")).swaps_axes()) {
      std::swap(ratio.width, ratio.height);
    } else if (!resize.empty() && resize.find("letterbox") == std::string::npos) {
      ratio.multiply(pass.input.width, pass.output.width);
      ratio.multiply(pass.output.height, pass.input.height);
    }
  }
  return ratio;
}

} // namespace

void offer_pixel_shape(const Chain& chain, GstStructure* structure) {
  if (chain.has("resize")) {
    gst_structure_remove_field(structure, kField);
  } else if (chain.swaps_axes()) {
    invert(structure);
  }
}

void set_pixel_shape(const Chain& chain, const ImageInfo& input, GstStructure* structure) {
  if (chain.has("resize")) {
    Ratio ratio;
    read(structure, ratio);
    write(structure, after_resizing(ratio, chain, input));
  } else if (chain.swaps_axes()) {
    invert(structure);
  }
}

} // namespace rowflow::gst
