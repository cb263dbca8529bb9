#include "backends/cuda/budget.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "schedule/placement.hpp"

#include <rowflow/describe.hpp>

#include <algorithm>

namespace rowflow {
namespace detail {
namespace {

/// Each pixel that the output depends on, once. Halos that threads share are not counted twice.
std::uint64_t source_bytes(const Pass& pass, bool writes) {
  ImageInfo read = pass.source().info;
  if (!pass.source().has_rows()) {
    return 0;
  }
  if (pass.any([](const Node& node) { return node.access.needs_all(); })) {
    return frame_bytes(read);
  }
  const ImageInfo& output = pass.extent();
  const Rect frame = needed_frame(pass, place_nodes(pass));
  const Reach reach = pass.reach();
  read.width =
      std::min(frame.x + frame.width, output.width + reach.x) - std::max(frame.x, -reach.x);
  read.height =
      std::min(frame.y + frame.height, output.height + reach.y) - std::max(frame.y, -reach.y);
  const ChromaPath chroma = pass.chroma();
  const bool reads_chroma = writes && (chroma.moves || chroma.joins) && !chroma.is_neutral;
  return reads_chroma ? frame_bytes(read) : row_bytes(read) * read.height;
}

std::uint64_t bytes_read(const Pass& pass, bool writes) {
  if (pass.is_straight()) {
    return source_bytes(pass, writes);
  }
  const auto bytes_of = [&](const Value* value, bool with_chroma) {
    with_chroma = with_chroma || pass.any([value](const Node& node) {
      return node.any_input([value](const Input& one) {
        return one.value == value && one.part == Input::with_chroma;
      });
    });
    return with_chroma ? frame_bytes(value->info) : row_bytes(value->info) * value->info.height;
  };
  const ChromaPath chroma = pass.chroma();
  std::uint64_t bytes =
      pass.source().has_rows()
          ? bytes_of(&pass.source(), writes && (chroma.moves || chroma.joins) && !chroma.is_neutral)
          : 0;
  for (const Value* loaded : pass.loads()) {
    bytes += bytes_of(loaded, false);
  }
  return bytes;
}

std::optional<std::string> port_of(const Pass& pass) {
  for (const Port& port : pass.graph->outputs()) {
    if (port.value == &pass.result()) {
      return port.name;
    }
  }
  return std::nullopt;
}

PassInfo info_of(const Pass& pass, bool has_output) {
  const bool writes =
      pass.store == Pass::Store::buffer || (pass.store == Pass::Store::output && has_output);
  const bool waits = pass.any([](const Node& node) {
    return node.any_input([](const Input& input) { return input.access.needs_all(); });
  });
  return {"",
          pass.source().info,
          pass.result().info,
          bytes_read(pass, writes),
          writes ? frame_bytes(pass.result().info) : 0,
          pass.reach().y,
          waits || place_nodes(pass).front().orientation.flip_y,
          1 + static_cast<std::int32_t>(pass.loads().size()),
          writes ? port_of(pass) : std::nullopt};
}

} // namespace
} // namespace detail

std::vector<PassInfo> explain(const Chain& chain, const ImageInfo& input) try {
  std::vector<PassInfo> infos;
  for (const detail::Pass& pass : detail::partition(
           detail::lower(detail::Access::script(chain), input), detail::cuda::frame_budget())) {
    // After branches that only measure or keep images, the input is left where it is.
    const bool only_passes_on =
        chain.effect() == Effect::none && !infos.empty() &&
        pass.store == detail::Pass::Store::output && pass.nodes.size() == 1 &&
        pass.front().as<detail::Copy>() != nullptr && pass.front().label.empty();
    if (pass.is_constant() || only_passes_on) {
      continue;
    }
    // A standalone node does not go over the frame, so it counts with the pass before it.
    if (!pass.front().has(detail::kStandalone)) {
      infos.push_back(detail::info_of(pass, chain.effect() != Effect::none));
    }
    for (const detail::Node& node : pass.nodes) {
      detail::append_label(infos.back().stages, node.label);
    }
    std::string& stages = infos.back().stages;
    stages.erase(0, stages.rfind("; ", 0) == 0 ? 2 : 0);
  }
  return infos;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
