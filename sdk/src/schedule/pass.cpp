#include "schedule/pass.hpp"

#include <functional>

namespace rowflow::detail {
namespace {

bool makes_totals(const Node& node) { return node.output->kind == ValueType::totals; }

} // namespace

const Value& Pass::result() const {
  const auto last = std::find_if(nodes.rbegin(), nodes.rend(),
                                 [](const Node& node) { return node.output->has_rows(); });
  return last != nodes.rend() ? *last->output : source();
}

int Pass::reductions() const {
  return static_cast<int>(std::count_if(nodes.begin(), nodes.end(), std::mem_fn(&Node::reduces)));
}

const Node* Pass::resampler() const {
  return find([](const Node& node) {
    return node.moves_by<Resize>() != nullptr || node.moves_by<Remap>() != nullptr;
  });
}

const Node* Pass::conversion() const {
  return find([](const Node& node) { return node.converts(); });
}

int Pass::lag(std::size_t index) const {
  int rows = 0;
  for (std::size_t i = 0; i < index; ++i) {
    rows += nodes[i].access.radius_y;
  }
  return rows;
}

Reach Pass::chroma_reach() const {
  Reach reach;
  for (const Node& node : nodes) {
    reach = {reach.x + node.chroma_access.radius_x, reach.y + node.chroma_access.radius_y};
  }
  return reach;
}

Reach Pass::reach() const {
  Reach luma{0, lag(nodes.size())};
  Reach chroma;
  for (const Node& node : nodes) {
    const Component& plane = node.input_layout().components.back();
    luma.x += node.access.radius_x;
    chroma.x += node.chroma_access.radius_x << plane.shift_x;
    chroma.y += node.chroma_access.radius_y << plane.shift_y;
  }
  return {std::max(luma.x, chroma.x), std::max(luma.y, chroma.y)};
}

ChromaPath Pass::chroma() const {
  const Node* converter = conversion();
  ChromaPath path;
  if (converter == nullptr) {
    path.moves = is_yuv(result().info);
  } else {
    path.joins = is_yuv(converter->input->info) && converter->chroma == Chroma::mixed;
    path.splits = is_yuv(converter->output->info);
  }
  const Node* neutral = find([](const Node& node) { return node.chroma == Chroma::neutral; });
  path.is_neutral = neutral != nullptr && (converter == nullptr || neutral < converter);
  return path;
}

std::size_t Pass::first_word() const {
  const Node* first = find(makes_totals);
  return first != nullptr ? first->output->first_word : 0;
}

std::size_t Pass::end_word() const {
  const auto last = std::find_if(nodes.rbegin(), nodes.rend(), makes_totals);
  return last != nodes.rend() ? last->output->first_word + last->output->words() : 0;
}

} // namespace rowflow::detail
