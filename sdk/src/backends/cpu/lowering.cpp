#include "backends/cpu/lowering.hpp"

#include "backends/cpu/sources/source.hpp"
#include "backends/cpu/stages/block_means.hpp"
#include "backends/cpu/stages/canny.hpp"
#include "backends/cpu/stages/expression.hpp"
#include "backends/cpu/stages/points.hpp"
#include "backends/cpu/stages/stages.hpp"
#include "backends/cpu/stages/tile_histogram.hpp"
#include "backends/host/engine.hpp"
#include "common/arithmetic.hpp"

#include <map>
#include <set>

namespace rowflow::detail::cpu {
namespace {

/// Only the columns that the first crop keeps, or a statistic before it counts, and those within
/// reach of them. Treated as a frame, they have a wrong border only where nothing is kept.
Reading reading_of(const Pass& pass, bool is_stream) {
  const ImageInfo& input = pass.source().info;
  Reading reading{input.format, 0, input.width, is_stream ? kEndless : input.height, std::nullopt};
  reading.packing = input.packing;
  if (const auto* turn = pass.front().as<Transpose>()) {
    reading.turn = *turn;
    return reading;
  }
  if (const Node* node = pass.resampler()) {
    if (node->moves_by<Remap>() != nullptr) {
      const ImageInfo& output = node->output->info;
      reading = {input.format, 0, output.width, output.height, std::nullopt, node->as<Resample>()};
    }
    return reading;
  }
  if (!pass.source().has_rows() || !pass.is_straight() ||
      pass.any([](const Node& node) { return node.has(kNeedsPosition); })) {
    return reading;
  }
  int left = input.width;
  int right = 0;
  int reach = 0;
  const auto keep = [&](const Rect& rect) {
    left = std::min(left, std::max(rect.x - reach, 0) / 2 * 2);
    right = std::max(right, std::min(round_up(rect.x + rect.width + reach, 2), input.width));
  };
  for (const Node& node : pass.nodes) {
    // A conversion averages chroma over two columns.
    reach += node.access.radius_x + 2 * node.chroma_access.radius_x + (node.converts() ? 2 : 0);
    if (node.access.region) {
      keep(*node.access.region);
    } else if (const auto* crop = node.moves_by<Crop>()) {
      keep(crop->source);
      reading.left = left;
      reading.width = right - left;
      break;
    }
  }
  return reading;
}

class Lowering {
public:
  Lowering(Context& context, const Pass& pass, const Buffers* buffers)
      : context_(context), pass_(pass), buffers_(buffers), placements_(place_nodes(pass)),
        loads_(pass.loads()) {}

  Stages build() {
    for (; index_ < pass_.nodes.size(); ++index_) {
      turn_to(node().input);
      if (node().chroma == Chroma::neutral && planes_.chroma) {
        planes_.chroma = flat(*planes_.chroma, static_cast<float>(neutral_chroma(layout().format)));
      }
      // Only these can go on from stages that are still waiting.
      if (!node().function() && !node().as<Reduction>() && !node().as<ToGray>()) {
        settle();
      }
      std::visit([this](const auto& kind) { add(kind); }, node().kind);
      current_ = node().reduces() ? current_ : node().output;
      if (has_further_readers()) {
        share();
      }
    }
    if (pass_.back().reduces()) {
      turn_to(&pass_.result());
    }
    settle();
    return {planes_, unconverted_, reducers_, finish_};
  }

private:
  [[nodiscard]] bool is_stream() const { return buffers_ == nullptr; }
  [[nodiscard]] const Node& node() const { return pass_.nodes[index_]; }
  [[nodiscard]] const Layout& layout() const { return node().input_layout(); }

  /// How many rows the nodes from this one on run ahead of the output, at most.
  [[nodiscard]] int lead() const {
    int rows = pass_.reach().y;
    for (std::size_t i = 0; i < index_ && pass_.is_straight(); ++i) {
      rows -= pass_.nodes[i].access.radius_y;
    }
    return rows;
  }

  /// Each reader of an image in memory has a source of its own, and so no row is copied.
  Planes planes_of(const Value* value) {
    if (const auto kept = shared_.find(value); kept != shared_.end()) {
      return kept->second;
    }
    const bool is_source = value == &pass_.source();
    // The first reader has stages before the branches meet, so it is the one that runs ahead.
    const bool prefetches = prefetched_.insert(value).second;
    if (is_source && !has_source_ && pass_.is_on_trunk(node())) {
      has_source_ = true;
      Reading reading = reading_of(pass_, is_stream());
      reading.prefetches = prefetches;
      left_ = reading.left;
      return source(context_, reading);
    }
    const ImageInfo& info = value->info;
    Reading whole{info.format, 0, info.width, is_stream() ? kEndless : info.height, std::nullopt};
    whole.prefetches = prefetches;
    if (!is_source) {
      whole.load = std::find(loads_.begin(), loads_.end(), value) - loads_.begin();
    }
    return source(context_, whole);
  }

  /// Makes `planes_` those of a value.
  void turn_to(const Value* value) {
    if (value != current_) {
      settle();
      planes_ = planes_of(value);
      current_ = value;
    }
  }

  /// Whether the image that is at hand is read by any but the nodes that follow in a straight line.
  [[nodiscard]] bool has_further_readers() const {
    bool is_at_hand = true;
    for (std::size_t i = index_ + 1; i < pass_.nodes.size(); ++i) {
      const Node& later = pass_.nodes[i];
      const auto is_current = [this](const Input& other) { return other.value == current_; };
      if ((later.input == current_ && !is_at_hand) ||
          std::any_of(later.others.begin(), later.others.end(), is_current)) {
        return true;
      }
      is_at_hand = is_at_hand && later.input == current_ && later.reduces();
    }
    return !is_at_hand && current_ == &pass_.result() && pass_.back().reduces();
  }

  /// Its readers' rows lie within the pass's reach of the output's, so each row is made once.
  void share() {
    settle();
    // A statistic's own ring is too short to keep one reader's row while another runs ahead.
    if ((pass_.makes(current_) && shared_.count(current_) == 0 && readers_of(current_) > 1) ||
        (node().reduces() && node().access.radius_y > 0)) {
      planes_.main = remembered(context_, planes_.main, 2 * pass_.reach().y + 2);
    }
    shared_.insert_or_assign(current_, planes_);
  }

  [[nodiscard]] int readers_of(const Value* value) const {
    int readers = value == &pass_.result() ? 1 : 0;
    for (const Node& one : pass_.nodes) {
      for (const Input& input : one.inputs()) {
        readers += input.value == value ? 1 : 0;
      }
    }
    return readers;
  }

  void add(const Copy& /*copy*/) {}
  // The source has done these.
  void add(const Unpack& /*unpack*/) {}
  void add(const Transpose& /*turn*/) {}
  void add(const RefuseBits& refusal) {
    planes_.main = checked(context_, planes_.main, refusal.mask, pass_.graph->alarm_word());
  }

  void add(const Resample& resample) {
    if (std::holds_alternative<Resize>(resample.kind)) { // The source has done a remap.
      planes_.main = resized(context_, planes_.main, pass_.source().info, resample, 0);
      if (planes_.chroma) {
        planes_.chroma = resized(context_, *planes_.chroma, pass_.source().info, resample, 1);
      }
    }
  }

  void add(const Demosaic& demosaic) {
    planes_.main = demosaiced(context_, planes_.main, demosaic);
  }

  void add(const ColorMix& /*mix*/) { planes_.main = recolored(context_, planes_.main, node()); }

  void add(const ToTensor& /*tensor*/) {} // The sink does it.

  // These are standalone.
  void add(const ToneTables& /*tables*/) {}
  void add(const LinkEdges& /*link*/) {}
  void add(const ReadFields& /*read*/) {}
  void add(const BlockMeans& /*means*/) {}

  void add(const TileHistogram& histogram) {
    const auto counter = std::make_shared<TileCounter>(context_, planes_.main, histogram.grid,
                                                       buffers_->address(*node().output));
    planes_.main.rows = counter;
    planes_.main.apart = nullptr;
    finish_ = [counter] { counter->flush(); };
  }

  void add(const LookUp& look_up) {
    planes_.main = toned(context_, planes_.main, look_up, buffers_->address(*node().operand));
  }

  void add(const SuppressNonMaxima& peaks) {
    planes_.main = marked_peaks(context_, planes_.main, peaks, buffers_->address(*node().output));
  }

  void add(const DrawBitmap& /*draw*/) {
    planes_.main = drawn_edges(context_, node().input->info, buffers_->address(*node().input));
  }

  void add(const RunningAverage& average) {
    u8* state = buffers_->address(*node().state);
    planes_.main = followed(context_, planes_.main, average, state);
    finish_ = [state] { reinterpret_cast<kernels::AverageState*>(state)->is_learned = 1; };
  }

  void add(const Expression& /*expression*/) {
    std::vector<ExpressionInput> inputs{{planes_}};
    for (const Input& other : node().others) {
      inputs.push_back(
          other.value->has_rows()
              ? ExpressionInput{planes_of(other.value)}
              : ExpressionInput{{},
                                reinterpret_cast<const float*>(buffers_->address(*other.value))});
    }
    u8* state = node().state != nullptr ? buffers_->address(*node().state) : nullptr;
    planes_ = evaluated(context_, node(), inputs, state, lead());
    if (state != nullptr) {
      finish_ = [state] { reinterpret_cast<kernels::AverageState*>(state)->is_learned = 1; };
    }
  }

  void add(const GainMap& map) { planes_.main = flattened(context_, planes_.main, layout(), map); }

  void add(const ColorLookUp& look_up) { planes_.main = graded(planes_.main, layout(), look_up); }
  void add(const ColorMap& map) { planes_.main = coloured(context_, planes_.main, map); }

  void add(const SampleFunction& function) {
    // Stages work on all four samples of a pixel, and alpha is put back after the last of them.
    if (planes_.main.step == 4 && !alpha_) {
      alpha_ = planes_.main = remembered(context_, planes_.main, lead() + 2);
    }
    if (node().arithmetic<UserCall>() != nullptr) {
      settle_samples();
      planes_.main = called(context_, planes_.main, node());
      return;
    }
    if (function.is_point() && planes_.main.type == SampleType::u8) {
      return points_.add(function);
    }
    settle_samples();
    const auto* norm = std::get_if<Gradient>(&function.arithmetic);
    if (norm == nullptr || function.border == Border::blank) {
      planes_.main = applied(context_, planes_.main, function);
      return;
    }
    gradient_.emplace(*norm, WindowShape{function.radius_x, function.radius_y, function.border});
    if (norm->threshold) {
      points_.add(*norm->threshold);
    }
  }

  void add(const ChromaFunction& chroma) {
    planes_.chroma =
        applied(context_, planes_.chroma.value(), chroma.function, layout().components[1].shift_y);
  }

  void add(const ToGray& gray) {
    planes_.chroma.reset();
    if (layout().family == Family::rgb) {
      alpha_.reset();
      settle();
      planes_.main = luma(context_, planes_.main, layout(), gray);
    }
  }

  void add(const Convert& convert) {
    unconverted_ = planes_;
    planes_ = converted(context_, planes_, layout(), convert, lead());
  }

  void add(const Crop& crop) {
    Rect kept = crop.source;
    kept.x -= std::exchange(left_, 0);
    const auto move = [&](Plane& plane, const Component& channel) {
      const Rect part = subsampled(kept, channel);
      const int dropped = subsampled(node().input->info.height, channel.shift_y) - part.height;
      plane = flipped(context_, cropped(plane, part, dropped), crop.orientation);
    };
    move(planes_.main, {});
    if (planes_.chroma) {
      move(*planes_.chroma, layout().components[1]);
    }
  }

  void add(const Reduction& /*reduction*/) {
    settle_samples();
    Plane& main = planes_.main;
    if (is_stream()) {
      // Later windows draw rows through before the batch that those belong to.
      main = remembered(context_, main, lead() + 2);
    }
    const auto reducer =
        std::make_shared<Reducer>(context_, main, left_, node(), placements_[index_]);
    main.rows = reducers_.emplace_back(reducer);
    main.apart = nullptr;
    if (reducer->works_apart()) {
      main.apart = std::make_shared<RowsApart>(
          [reducer](Row y, u8* const* rooms) { reducer->get_apart(y, rooms); });
    }
  }

  /// Adds the stages that were waiting to see what follows them.
  void settle_samples() {
    Plane& main = planes_.main;
    FoldedPoints points = std::exchange(points_, {});
    if (const auto waiting = std::exchange(gradient_, std::nullopt)) {
      const auto& [norm, shape] = *waiting;
      const std::optional<Choice> choice = norm.is_l1 ? std::nullopt : points.as_choice();
      main = gradient(context_, main, shape, norm, choice);
      if (choice) {
        return;
      }
    }
    main = points.applied(context_, main);
  }

  void settle() {
    settle_samples();
    if (const std::optional<Plane> alpha = std::exchange(alpha_, std::nullopt)) {
      planes_.main = alpha->made_by(
          [&kernels = context_.kernels, colours = planes_.main, alpha = *alpha](Row y, u8* room) {
            colours.get_into(y, room);
            kernels.restore_alpha(alpha.type, alpha.get(y, nullptr), room, alpha.samples());
            return room;
          });
    }
  }

  Context& context_;
  const Pass& pass_;
  const Buffers* buffers_;
  std::vector<Placement> placements_;
  std::vector<const Value*> loads_;
  std::size_t index_ = 0;
  bool has_source_ = false;
  std::set<const Value*> prefetched_;
  const Value* current_ = nullptr;        ///< Whose `planes_` are.
  std::map<const Value*, Planes> shared_; ///< Those that have further readers.
  int left_ = 0;                          ///< Columns of this node's input that are not read.
  Planes planes_;
  Planes unconverted_;
  std::vector<std::shared_ptr<Reducer>> reducers_;
  std::function<void()> finish_;

  // What `planes_` still lacks, in this order.
  std::optional<std::pair<Gradient, WindowShape>> gradient_;
  FoldedPoints points_;
  std::optional<Plane> alpha_;
};

} // namespace

Stages lower_pass(Context& context, const Pass& pass, const Buffers* buffers) {
  return Lowering(context, pass, buffers).build();
}

Standalone lower_standalone(const Kernels& kernels, const Node& node, const Buffers& buffers) {
  if (const auto* means = node.as<BlockMeans>()) {
    return [input = node.input, list = means->regions,
            averager = std::make_shared<BlockAverager>(kernels, node.input->info, means->block)](
               const Work& work, const auto& regions) {
      averager->apply(work.output.value(), regions_in(*input, list, regions));
    };
  }
  if (node.as<LinkEdges>() != nullptr) {
    return [linker = std::make_shared<Linker>(node.input->info, buffers.address(*node.input))](
               const Work& /*work*/, const auto& /*regions*/) { linker->link(); };
  }
  if (node.as<ReadFields>() != nullptr) {
    return [node, &buffers](const Work& work, const auto& /*regions*/) {
      read_fields(node, work.totals, buffers);
    };
  }
  return [node, &buffers](const Work& /*work*/, const auto& /*regions*/) {
    make_tone_tables(node, buffers);
  };
}

} // namespace rowflow::detail::cpu
