#include "schedule/chroma.hpp"

#include <algorithm>
#include <functional>

namespace rowflow::detail {
namespace {

bool is_yuv(const ImageInfo& info) { return layout_of(info.format).family == Family::yuv; }

} // namespace

const Step* conversion_in(const Pass& pass) {
  const auto found = std::find_if(pass.begin(), pass.end(), [](const Step& step) {
    return step.as<ConvertOperation>() != nullptr;
  });
  return found != pass.end() ? &*found : nullptr;
}

bool mixes_depths(const Pass& pass) {
  return std::any_of(pass.begin(), pass.end(), [](const Step& step) {
    return (layout_of(step.input.format).type == SampleType::u8) !=
           (layout_of(step.output.format).type == SampleType::u8);
  });
}

ChromaRoute route_chroma(const Pass& pass) {
  const Step* conversion = conversion_in(pass);
  ChromaRoute route;
  if (conversion == nullptr) {
    route.moves = is_yuv(pass.back().output);
  } else {
    route.joins = is_yuv(conversion->input) && conversion->as<ConvertOperation>()->inputs() > 1;
    route.splits = is_yuv(conversion->output);
  }
  const Step* end = conversion != nullptr ? conversion : pass.data() + pass.size();
  route.is_neutral = std::any_of(pass.data(), end, std::mem_fn(&Step::neutralises_chroma));
  return route;
}

} // namespace rowflow::detail
