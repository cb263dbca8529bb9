#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "operators/table.hpp"
#include "schedule/chroma.hpp"
#include "schedule/placement.hpp"

#include <rowflow/describe.hpp>

#include <algorithm>

namespace rowflow {
namespace detail {
namespace {

/// Each pixel that the output depends on, once. Halos that threads share are not counted twice.
std::uint64_t bytes_read(const Pass& pass, bool writes) {
  if (pass.front().is_any<EdgeOperation>()) {
    return 0;
  }
  if (pass.front().as<TransposeOperation>() != nullptr || gather_in(pass) != nullptr) {
    return frame_bytes(pass.front().input);
  }
  const ImageInfo& output = pass.back().extent();
  const Rect frame = needed_frame(pass, place_steps(pass));
  const Reach reach = reach_of(pass);
  ImageInfo read = pass.front().input;
  read.width =
      std::min(frame.x + frame.width, output.width + reach.x) - std::max(frame.x, -reach.x);
  read.height =
      std::min(frame.y + frame.height, output.height + reach.y) - std::max(frame.y, -reach.y);
  const ChromaRoute route = route_chroma(pass);
  const bool reads_chroma = writes && (route.moves || route.joins) && !route.is_neutral;
  return reads_chroma ? frame_bytes(read) : row_bytes(read) * read.height;
}

} // namespace
} // namespace detail

std::vector<PassInfo> explain(const Chain& chain, const ImageInfo& input) try {
  const std::vector<detail::Pass> passes =
      detail::split_into_passes(detail::bind_steps(detail::Access::stages(chain), input));
  std::vector<PassInfo> infos;
  for (const detail::Pass& pass : passes) {
    const bool writes =
        &pass == &passes.back() ? chain.effect() != Effect::none : detail::writes_frame(pass);
    std::vector<std::string> stages;
    for (const detail::Step& step : pass) {
      // A prelude that is a part of its operator has no name for users.
      if (detail::find_operator(step.stage.op->name) != nullptr) {
        stages.push_back(step.stage.to_string());
      }
    }
    infos.push_back({detail::join(stages, " | "), pass.front().input, pass.back().output,
                     detail::bytes_read(pass, writes),
                     writes ? detail::frame_bytes(pass.back().output) : 0, detail::reach_of(pass).y,
                     pass.front().needs_whole_input() || detail::gather_in(pass) != nullptr ||
                         detail::place_steps(pass).front().orientation.flip_y});
  }
  return infos;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
