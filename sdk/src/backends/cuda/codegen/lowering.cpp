#include "backends/cuda/codegen/lowering.hpp"

#include "backends/cuda/codegen/device_stage.hpp"
#include "backends/cuda/codegen/source_and_sink.hpp"
#include "backends/cuda/codegen/stage_list.hpp"
#include "backends/cuda/codegen/standalone_text.hpp"
#include "backends/cuda/codegen/window_stage.hpp"

#include <utility>

namespace rowflow::detail::cuda {
namespace {

constexpr int kCounterAlignment = 16;

class StageWriter {
public:
  StageWriter(const Pass& pass, Feed feed, const KernelTuning& tuning, Program& program)
      : pass_(pass), feed_(feed), placements_(place_nodes(pass)), tuning_(tuning),
        program_(program),
        // Only a walk that loads ahead is unrolled.
        list_(pass, feed, pass.resampler() != nullptr ? 1 : tuning.rows_in_flight) {}

  StageText write() {
    for (; index_ < pass_.nodes.size(); ++index_) {
      list_.take(index_, 0);
      std::visit([this](const auto& kind) { write(kind); }, node().kind);
      list_.end(index_);
    }
    if (list_.is_graph()) {
      text_.headers.insert("walk/graph.cuh");
    } else if (!waiting_chroma_.empty() && layout_of(pass_.result().info.format).packs_chroma()) {
      write_lag();
    }
    text_.stages = list_.text();
    is_on_planes_ = true;
    write_chroma(&StageWriter::write_on_planes);
    return text_;
  }

private:
  [[nodiscard]] const Node& node() const { return pass_.nodes[index_]; }
  [[nodiscard]] const Placement& placement() const { return placements_[index_]; }
  [[nodiscard]] int channels() const { return node().input_layout().active_channels(); }
  [[nodiscard]] std::string_view sample_name() const {
    return device_name(node().input_layout().type);
  }

  /// What the node declares decides which bounds the stage gets.
  kernels::StageArguments& add(const DeviceStage& stage,
                               const std::vector<StageList::Row>& rows = {}) {
    if (!stage.header.empty()) {
      text_.headers.insert(concat("stages/", stage.header, ".cuh"));
    }
    if (is_on_planes_) {
      text_.chroma_stages += ",\n    " + stage.type;
    } else if (rows.empty()) {
      list_.add(stage.type, program_.arguments.size());
    } else {
      list_.add(stage.type, program_.arguments.size(), rows);
    }
    if (stage.table) {
      program_.tables.emplace_back(program_.arguments.size(), stage.table);
    }
    kernels::StageArguments& arguments = program_.arguments.emplace_back();
    std::copy(stage.parameters.begin(), stage.parameters.end(), arguments.parameters);
    if (node().access.kind == AccessPattern::window) {
      arguments.frame = bounds_of(placement().frame);
    }
    if (const SampleFunction* function = node().function()) {
      arguments.blank = cell_bits(function->blank, node().input_layout().type);
    }
    if (const std::optional<Rect>& region = node().access.region) {
      arguments.region = bounds_of(placement().locate(*region));
    } else if (node().has(kNeedsPosition) || node().reduces()) {
      arguments.region = bounds_of(placement().frame);
    }
    return arguments;
  }

  /// For a stage that takes an address in a value's buffer, before its other parameters.
  kernels::StageArguments& add_with(const Value* value, DeviceStage stage, std::size_t offset = 0) {
    program_.addresses.push_back({program_.arguments.size(), value, offset});
    stage.parameters.insert(stage.parameters.begin(), 2, 0);
    return add(stage);
  }

  void give_tile(kernels::StageArguments& arguments) {
    if (needs_tile(node())) {
      arguments.shared_offset = program_.warp_bytes;
      program_.warp_bytes += kernels::tile_bytes(
          node().access.radius_y,
          channels() * cells_in(tuning_.lane_pixels, node().input_layout().type));
      program_.warp_bytes += bytes_after_tile(node());
    }
  }

  [[nodiscard]] int share_of_counters() const { return tuning_.counter_bytes / pass_.reductions(); }

  void give_counters(kernels::StageArguments& arguments, int bytes) {
    arguments.shared_offset = program_.counter_bytes;
    program_.counter_bytes += round_up(bytes, kCounterAlignment);
  }

  // The source or the placements do these.
  void write(const Copy& /*copy*/) {}
  void write(const Crop& /*crop*/) {}
  void write(const Unpack& /*unpack*/) { text_.headers.insert("sources/packed.cuh"); }
  void write(const Resample& resample) {
    const std::vector<Component>& channels = layout_of(resample.input.format).components;
    if (resample.skips_holes || resample.is_listed(channels.front()) ||
        resample.is_listed(channels.back())) {
      text_.headers.insert("sources/listed.cuh");
    }
  }
  void write(const DrawBitmap& /*draw*/) {}
  // These run alone.
  void write(const Transpose& /*turn*/) {}
  void write(const ToneTables& /*tables*/) {}
  void write(const LinkEdges& /*link*/) {}
  void write(const ReadFields& /*read*/) {}
  void write(const BlockMeans& /*means*/) {}

  void write(const SampleFunction& /*function*/) {
    if (const auto* call = node().arithmetic<UserCall>()) {
      return write_call(*call);
    }
    give_tile(add(function_stage(placement().orientation)));
  }

  [[nodiscard]] DeviceStage function_stage(Orientation way) const {
    const SampleFunction& function = *node().function();
    DeviceStage stage = sample_stage(node(), way);
    stage.type = function.is_point()
                     ? instantiate("Point", stage.type)
                     : instantiate(traversal_of(node()), stage.type, border_name(function.border));
    return stage;
  }

  /// It waits for a conversion to join its chroma, or else goes after the first plane's stages.
  void write(const ChromaFunction& /*chroma*/) { waiting_chroma_.push_back(index_); }

  void write_chroma(void (StageWriter::*write_one)()) {
    const std::size_t index = index_;
    for (const std::size_t waiting : std::exchange(waiting_chroma_, {})) {
      index_ = waiting;
      (this->*write_one)();
    }
    index_ = index;
  }

  /// For the trunk's conversion. Any other has had its chroma joined as it took its row.
  void write_join() {
    if (&node() == pass_.conversion() && pass_.chroma().joins) {
      add({{}, join_of(pass_.trunk(), feed_)});
      write_chroma(&StageWriter::write_on_joined);
    }
  }

  void write_on_joined() {
    DeviceStage stage = sample_stage(node(), {});
    stage.type = instantiate("Point", stage.type, 1);
    add(stage);
  }

  /// Packed chroma goes with the walk of luma, which must reach as far.
  void write_lag() {
    Reach lacking = pass_.reach();
    for (const Node& one : pass_.nodes) {
      lacking = {lacking.x - one.access.radius_x, lacking.y - one.access.radius_y};
    }
    lacking.y = is_wide(pass_.front()) ? 0 : lacking.y; // Its source sees to the rows.
    if (lacking.x > 0 || lacking.y > 0) {
      list_.add(instantiate("Lag", lacking.x, lacking.y), program_.arguments.size());
      program_.arguments.emplace_back();
    }
  }

  void write_on_planes() {
    const Layout& layout = node().input_layout();
    const Placement place = place_nodes(pass_, layout.components[1])[index_];
    kernels::StageArguments& arguments = add(function_stage(place.orientation));
    ++program_.chroma_stages;
    if (!node().function()->is_point()) {
      arguments.frame = bounds_of(place.frame);
    }
    if (needs_tile(node())) {
      // Planes have warps of their own, and so all the shared memory of those.
      int& used = layout.packs_chroma() ? program_.warp_bytes : chroma_bytes_;
      arguments.shared_offset = used;
      used += kernels::tile_bytes(
          node().chroma_access.radius_y,
          std::min(layout.components[1].step, 2) *
              cells_in(chroma_lane_pixels(pass_, tuning_.lane_pixels), layout.type));
      used += bytes_after_tile(node());
      program_.warp_bytes = std::max(program_.warp_bytes, used);
    }
  }

  void write(const RefuseBits& refusal) {
    add({"refuse_bits",
         "RefuseBits",
         {cell_bits(static_cast<float>(refusal.mask), node().input_layout().type)}});
  }

  void write_call(const UserCall& call) {
    const std::string space = concat("rowflow_custom_", index_);
    text_.user_code += user_code(node(), space, tuning_.lane_pixels);
    text_.headers.insert("custom/stage.cuh");
    const std::size_t first = program_.arguments.size();
    kernels::StageArguments& arguments = add(
        {{},
         instantiate(needs_tile(node()) ? "UserInTile" : "UserInRegisters", space + "::RowflowCall",
                     sample_name(), border_name(node().access.border))});
    arguments.frame = bounds_of(placement().frame);
    give_tile(arguments);
    for (std::size_t i = 0; i < call.values.size(); ++i) {
      if (i > 0 && i % kernels::kMaxParameters == 0) {
        add({{}, "MoreValues"});
      }
      program_.arguments[first + i / kernels::kMaxParameters]
          .parameters[i % kernels::kMaxParameters] = bits_of(call.values[i]);
    }
  }

  void write(const GainMap& map) {
    add({"gain_map",
         instantiate("GainMap", sample_name(), map.has_byte_levels ? "u8" : "u16", map.channels,
                     map.has_dark, map.rows == 1),
         {},
         map.levels});
  }

  void write(const RunningAverage& average) {
    add_with(
        node().state,
        {"running_average", instantiate("RunningAverage", sample_name()), {bits_of(average.rate)}});
  }

  void write(const Expression& expression) {
    const FormulaText formula(node(), placement().orientation, concat("Formula", index_));
    text_.formulas += formula.definition;
    write_join();
    const std::vector<Input> inputs = node().inputs();
    std::vector<StageList::Row> rows;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!inputs[i].value->has_rows()) {
        continue;
      }
      if (i > 0) {
        list_.take(index_, rows.size());
      }
      if (!formula.windows[i].empty()) {
        write_neighbours(inputs[i], formula.windows[i]);
      }
      rows.push_back(list_.row());
    }

    if (node().state != nullptr) {
      program_.addresses.push_back({program_.arguments.size(), node().state, 0});
    }
    add({"expression", formula.stage}, rows);
    for (std::size_t i = 0; i < expression.parameters.size(); ++i) {
      if (i % kernels::kMaxParameters == 0) {
        program_.arguments.emplace_back();
      }
      program_.arguments.back().parameters[i % kernels::kMaxParameters] =
          bits_of(expression.parameters[i]);
    }
    for (const Input& input : inputs) {
      if (!input.value->has_rows()) {
        program_.addresses.push_back({program_.arguments.size(), input.value, 0});
        program_.arguments.emplace_back();
      }
    }
  }

  void write_neighbours(const Input& input, const std::string& stage) {
    kernels::StageArguments& arguments = add({"neighbours", stage});
    arguments.frame = bounds_of(placement().frame);
    if (reads_from_tile(input)) {
      const Layout& layout = layout_of(input.value->info.format);
      arguments.shared_offset = program_.warp_bytes;
      program_.warp_bytes += kernels::tile_bytes(
          input.access.radius_y, (input.part == Input::alpha ? 1 : layout.active_channels()) *
                                     cells_in(tuning_.lane_pixels, layout.type));
    }
  }

  void write(const ToGray& gray) {
    const bool is_in_source = index_ == 0 && pass_.resampler() != nullptr;
    if (channels() > 1 && !is_in_source) {
      add({{}, instantiate("Mix", luma_of(gray))});
    }
  }

  void write(const Convert& /*convert*/) {
    write_join();
    add({{}, conversion_of(node())});
  }

  void write(const Demosaic& demosaic) {
    add({"demosaic",
         instantiate("Demosaic", sample_name(), demosaic.is_malvar),
         {static_cast<std::uint32_t>(demosaic.red_x), static_cast<std::uint32_t>(demosaic.red_y)}});
  }

  void write(const ColorMix& mix) {
    const auto by = [this](std::string_view weights) {
      return instantiate("Recolor", sample_name(), weights);
    };
    const ColorMix::Weights& weights = mix.weights;
    if (mix.kind == ColorMix::gains) {
      add({"recolor",
           by("GivenGains"),
           {bits_of(weights[0][0]), bits_of(weights[1][1]), bits_of(weights[2][2])}});
    } else if (mix.kind == ColorMix::matrix) {
      add({"recolor", by("GivenMatrix"), {}, share(std::vector{weights})});
    } else {
      add_with(node().operand,
               {"recolor", by("GrayWorldGains"), {static_cast<std::uint32_t>(mix.clipped)}});
    }
  }

  void write(const ColorMap& map) {
    add({"color_map", instantiate("ColorMap", sample_name()), {}, map.colours});
  }

  void write(const ColorLookUp& look_up) {
    add({"color_table",
         instantiate("ColorLookUp", sample_name(), look_up.is_cube),
         {},
         look_up.table});
  }

  void write(const ToTensor& tensor) { add({{}, tensor_stage_of(tensor)}); }

  void write(const Reduction& /*reduction*/) {
    const ReductionStage stage =
        reduction_stage(node(), placement().orientation, share_of_counters());
    kernels::StageArguments& arguments = add(stage);
    arguments.first_total = static_cast<int>(node().output->first_word - pass_.first_word());
    give_counters(arguments, stage.shared_bytes);
  }

  void write(const TileHistogram& histogram) {
    // Two rows of the usual eight tiles, which is as many as a block meets.
    constexpr int kUsualSlots = 16;
    const kernels::TileGrid& grid = histogram.grid;
    const int room = has_tiles(pass_) ? share_of_counters() >> 10 : kUsualSlots;
    const int slots =
        std::min<int>(tile_entries(grid.tiles, node().input->info) / kernels::kPageCounts, room);
    give_counters(
        add_with(node().output, {"tile_histogram",
                                 instantiate("TileHistogram", sample_name(), grid.tiles, slots),
                                 {static_cast<std::uint32_t>(grid.width),
                                  static_cast<std::uint32_t>(grid.height)}}),
        slots * kernels::kPageBytes);
  }

  void write(const LookUp& look_up) {
    const kernels::TileGrid& grid = look_up.grid;
    if (grid.tiles > 1) {
      add_with(node().operand, {"look_up",
                                instantiate("BlendTiles", sample_name(), grid.tiles),
                                {bits_of(1.0F / grid.width), bits_of(1.0F / grid.height)}});
    } else if (look_up.entry_type != node().input_layout().type) {
      add_with(node().operand, {"look_up", "LookUpBytes"});
    } else {
      add_with(node().operand,
               {"point", instantiate("Point", instantiate("LookUp", sample_name()))});
    }
  }

  void write(const SuppressNonMaxima& peaks) {
    const kernels::EdgeMap map{node().input->info.width, node().input->info.height};
    add({"non_maxima", "Slopes"});
    add_with(node().output,
             {"non_maxima",
              "SuppressNonMaxima",
              {static_cast<std::uint32_t>(peaks.low), static_cast<std::uint32_t>(peaks.high)}},
             map.origin() * sizeof(kernels::EdgeWord));
  }

  const Pass& pass_;
  Feed feed_;
  std::vector<Placement> placements_;
  const KernelTuning& tuning_;
  Program& program_;
  StageList list_;
  std::size_t index_ = 0;
  bool is_on_planes_ = false; ///< The stages that now come are those of chroma.
  StageText text_;
  std::vector<std::size_t> waiting_chroma_;   ///< The numbers of their nodes.
  int chroma_bytes_ = kernels::kScratchBytes; ///< Of a warp's shared memory.
};

} // namespace

StageText write_stages(const Pass& pass, Feed feed, const KernelTuning& tuning, Program& program) {
  return StageWriter(pass, feed, tuning, program).write();
}

std::vector<std::string> standalone_sources(const Node& node) {
  const std::string_view sample = device_name(node.input_layout().type);
  if (const auto* tables = node.as<ToneTables>()) {
    return {standalone_source("tone_tables",
                              instantiate("MakeTables", sample, device_name(tables->entry_type)))};
  }
  if (node.as<LinkEdges>() != nullptr) {
    return {standalone_source("link_edges", "LinkEdges")};
  }
  if (node.as<ReadFields>() != nullptr) {
    return {standalone_source("fields", "ReadFields")};
  }
  if (node.as<BlockMeans>() != nullptr) {
    return {standalone_source("block_means", instantiate("BlockMeans", sample))};
  }
  std::vector<std::string> sources;
  for (const int bytes : element_sizes(node.input->info.format)) {
    sources.push_back(transposition_source(bytes));
  }
  return sources;
}

} // namespace rowflow::detail::cuda
