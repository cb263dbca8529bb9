#include "schedule/pass.hpp"

#include <functional>
#include <map>

namespace rowflow::detail {
namespace {

bool makes_totals(const Node& node) { return node.output->kind == ValueType::totals; }

Reach further(Reach a, Reach b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }

} // namespace

const Value& Pass::result() const {
  const auto last = std::find_if(nodes.rbegin(), nodes.rend(),
                                 [](const Node& node) { return node.output->has_rows(); });
  return last != nodes.rend() ? *last->output : *front().input;
}

const Value& Pass::source() const {
  const Value* value = &result();
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    value = node->output == value ? node->input : value;
  }
  return *value;
}

std::vector<const Value*> Pass::loads() const {
  std::vector<const Value*> loaded;
  const Value* first = &source();
  for (const Node& node : nodes) {
    for (const Input& input : node.inputs()) {
      if (input.value->has_rows() && input.value != first && !makes(input.value) &&
          std::count(loaded.begin(), loaded.end(), input.value) == 0) {
        loaded.push_back(input.value);
      }
    }
  }
  return loaded;
}

bool Pass::loads_input() const {
  return any([](const Node& node) {
    return node.any_input([](const Input& input) { return input.value->input_number.has_value(); });
  });
}

bool Pass::is_straight() const {
  const Value* latest = front().input;
  for (const Node& node : nodes) {
    const auto is_image = [](const Input& other) { return other.value->has_rows(); };
    if (node.input != latest || std::any_of(node.others.begin(), node.others.end(), is_image)) {
      return false;
    }
    latest = node.reduces() ? latest : node.output;
  }
  return true;
}

Pass Pass::trunk() const {
  std::vector<Node> path = path_to(nodes, result());
  return is_straight() ? *this : Pass{graph, path.empty() ? std::vector{front()} : path, store};
}

bool Pass::is_on_trunk(const Node& node) const {
  const Value* wanted = node.output->has_rows() ? node.output : node.input;
  const Value* value = &result();
  for (auto maker = nodes.rbegin(); maker != nodes.rend() && value != wanted; ++maker) {
    value = maker->output == value ? maker->input : value;
  }
  return value == wanted;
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
  return find([this](const Node& node) { return node.converts() && is_on_trunk(node); });
}

Reach Pass::luma_reach() const {
  std::map<const Value*, Reach> reaches; // What is loaded has none.
  Reach most;
  for (const Node& node : nodes) {
    Reach own;
    for (const Input& input : node.inputs()) {
      const Reach before = reaches[input.value];
      own = further(own, {before.x + input.access.radius_x, before.y + input.access.radius_y});
    }
    // An image that is counted with a window waits for that.
    reaches[node.reduces() ? node.input : node.output] = own;
    most = further(most, own);
  }
  return most;
}

Reach Pass::chroma_reach() const {
  Reach reach;
  for (const Node& node : nodes) {
    reach = {reach.x + node.chroma_access.radius_x, reach.y + node.chroma_access.radius_y};
  }
  return reach;
}

Reach Pass::reach() const {
  Reach chroma;
  for (const Node& node : nodes) {
    const Component& plane = node.input_layout().components.back();
    chroma.x += node.chroma_access.radius_x << plane.shift_x;
    chroma.y += node.chroma_access.radius_y << plane.shift_y;
  }
  return further(luma_reach(), chroma);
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
  const Node* neutral = find(
      [this](const Node& node) { return node.chroma == Chroma::neutral && is_on_trunk(node); });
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
