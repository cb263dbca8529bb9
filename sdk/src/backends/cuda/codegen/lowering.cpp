#include "backends/cuda/codegen/lowering.hpp"

#include "backends/cuda/codegen/reduction.hpp"
#include "backends/cuda/codegen/source_and_sink.hpp"
#include "backends/cuda/codegen/user_code.hpp"
#include "common/arithmetic.hpp"
#include "operators/authoring.hpp"
#include "schedule/buffers.hpp"
#include "shared/edge_map.cuh"
#include "shared/tone_launch.cuh"

namespace rowflow::detail::cuda {
namespace {

constexpr int kCounterAlignment = 16;

std::string_view border_name(Border border) {
  return border == Border::replicate ? "Border::replicate"
         : border == Border::reflect ? "Border::reflect"
                                     : "Border::blank";
}

class StageWriter {
public:
  StageWriter(const Pass& pass, Feed feed, const KernelTuning& tuning, Program& program)
      : pass_(pass), feed_(feed), placements_(place_steps(pass)), tuning_(tuning),
        program_(program) {}

  StageText write() {
    for (; index_ < pass_.size(); ++index_) {
      std::visit([this](const auto& operation) { write(operation); }, step().operation);
    }
    return text_;
  }

private:
  [[nodiscard]] const Step& step() const { return pass_[index_]; }
  [[nodiscard]] const Placement& placement() const { return placements_[index_]; }
  [[nodiscard]] int channels() const { return layout_of(step().input.format).active_channels(); }
  [[nodiscard]] std::string_view sample_name() const {
    return device_name(sample_type(step().input));
  }

  kernels::StageArguments& add(const std::string& traversal, const DeviceStage& stage = {}) {
    text_.stages += ",\n    " + traversal;
    if (stage.table) {
      program_.tables.emplace_back(program_.arguments.size(), stage.table);
    }
    kernels::StageArguments& arguments = program_.arguments.emplace_back();
    std::copy_n(stage.levels.begin(), std::min<int>(stage.levels.size(), kernels::kMaxParameters),
                arguments.parameters);
    if (step().knows_place()) {
      arguments.region = bounds_of(placement().frame);
    }
    return arguments;
  }

  /// For a stage whose first two levels are an address in the step's workspace.
  kernels::StageArguments& add_at(std::size_t offset, const std::string& traversal,
                                  std::uint32_t third = 0, std::uint32_t fourth = 0) {
    program_.workspace_offsets.emplace_back(program_.arguments.size(), step().workspace + offset);
    return add(traversal, {{}, {0, 0, third, fourth}});
  }

  void give_window(kernels::StageArguments& arguments, const SampleOperation& operation) {
    arguments.frame = bounds_of(placement().frame);
    if (needs_tile(operation)) {
      arguments.shared_offset = program_.warp_bytes;
      program_.warp_bytes +=
          kernels::tile_bytes(operation.radius_y, channels() * cells_in(tuning_.lane_pixels,
                                                                        sample_type(step().input)));
    }
  }

  [[nodiscard]] int share_of_counters() const {
    return tuning_.counter_bytes /
           static_cast<int>(std::count_if(pass_.begin(), pass_.end(), std::mem_fn(&Step::counts)));
  }

  void give_counters(kernels::StageArguments& arguments, int bytes) {
    arguments.shared_offset = program_.counter_bytes;
    program_.counter_bytes += round_up(bytes, kCounterAlignment);
  }

  // The source, the placements or a kernel of their own does these.
  void write(const CopyOperation& /*operation*/) {}
  void write(const GeometryOperation& /*operation*/) {}
  void write(const TransposeOperation& /*operation*/) {}
  void write(const GatherOperation& /*operation*/) {}
  void write(const EdgeOperation& /*operation*/) {}
  void write(const PixelateOperation& /*operation*/) {}

  void write(const SampleOperation& operation) {
    if (const UserCall* call = step().as_user_call()) {
      return write(*call, operation);
    }
    const auto* next =
        index_ + 1 < pass_.size() ? pass_[index_ + 1].as<SampleOperation>() : nullptr;
    const Cut* cut = next != nullptr ? std::get_if<Cut>(&next->arithmetic) : nullptr;
    const bool takes_cut = operation.device_with_cut && cut != nullptr;
    const DeviceStage stage =
        takes_cut ? operation.device_with_cut(*cut) : operation.device(placement().orientation);
    if (operation.is_point()) {
      add(instantiate("Point", stage.type), stage);
    } else {
      give_window(add(instantiate(needs_tile(operation) ? "InTile" : "InRegisters", stage.type,
                                  border_name(operation.border)),
                      stage),
                  operation);
    }
    index_ += takes_cut ? 1 : 0;
  }

  void write(const UserCall& call, const SampleOperation& operation) {
    const std::string space = concat("rowflow_custom_", index_);
    text_.user_code += user_code(step(), space, tuning_.lane_pixels);
    const std::size_t first = program_.arguments.size();
    give_window(
        add(instantiate(needs_tile(operation) ? "UserInTile" : "UserInRegisters",
                        space + "::RowflowCall", sample_name(), border_name(operation.border))),
        operation);
    for (std::size_t i = 0; i < call.values.size(); ++i) {
      if (i > 0 && i % kernels::kMaxParameters == 0) {
        add("MoreValues");
      }
      program_.arguments[first + i / kernels::kMaxParameters]
          .parameters[i % kernels::kMaxParameters] = bits_of(call.values[i]);
    }
  }

  void write(const GrayOperation& gray) {
    const bool is_in_source = index_ == 0 && gather_in(pass_) != nullptr;
    if (channels() > 1 && !is_in_source) {
      add(instantiate("Mix", gray.device.type), gray.device);
    }
  }

  void write(const ConvertOperation& /*operation*/) {
    for (const std::string& traversal : conversion_of(pass_, feed_)) {
      add(traversal);
    }
  }

  void write(const TensorOperation& /*operation*/) { add(tensor_stage_of(step())); }

  void write(const DemosaicOperation& demosaic) {
    const DeviceStage stage{
        {},
        {static_cast<std::uint32_t>(demosaic.red_x), static_cast<std::uint32_t>(demosaic.red_y)}};
    add(instantiate("Demosaic", sample_name(), demosaic.is_malvar), stage).frame =
        bounds_of(placement().frame);
  }

  void write(const RecolorOperation& recolor) {
    const RecolorOperation::Weights& weights = recolor.weights;
    DeviceStage stage{"GrayWorldGains"};
    if (recolor.kind == RecolorOperation::gains) {
      stage = {"GivenGains",
               {bits_of(weights[0][0]), bits_of(weights[1][1]), bits_of(weights[2][2])}};
    } else if (recolor.kind == RecolorOperation::matrix) {
      stage = {"GivenMatrix", {}, share(bytes_of(std::vector{weights}))};
    }
    add(instantiate("Recolor", sample_name(), stage.type), stage);
  }

  void write(const TapOperation& tap) {
    const DeviceTap device =
        device_tap(tap, channels(), placement().orientation, share_of_counters());
    kernels::StageArguments& arguments = add(device.traversal, tap.device);
    if (tap.radius > 0) {
      arguments.frame = bounds_of(placement().frame);
    }
    arguments.region = bounds_of(placement().locate(tap.region));
    arguments.first_total = static_cast<int>(step().first_total - pass_.front().first_total);
    give_counters(arguments, device.shared_bytes);
  }

  void write(const CensusOperation& census) {
    // Two rows of the usual eight tiles, which is as many as a block meets.
    constexpr int kUsualSlots = 16;
    const int room = has_tiles(pass_) ? share_of_counters() >> 10 : kUsualSlots;
    const int slots = std::min<int>(tone_space(step()).entries() / kernels::kPageCounts, room);
    kernels::StageArguments& arguments =
        add_at(kernels::ToneSpace::kCounts,
               instantiate("TileHistogram", sample_name(), census.grid.tiles, slots),
               census.grid.width, census.grid.height);
    arguments.region = bounds_of(placement().frame);
    give_counters(arguments, slots * kernels::kPageBytes);
  }

  void write(const ToneOperation& tone) {
    const std::size_t tables = tone_space(step()).tables();
    if (tone.grid.tiles > 1) {
      add_at(tables, instantiate("BlendTiles", sample_name(), tone.grid.tiles),
             bits_of(1.0F / tone.grid.width), bits_of(1.0F / tone.grid.height));
    } else if (sample_type(step().input) != sample_type(step().output)) {
      add_at(tables, "LookUpBytes");
    } else {
      add_at(tables, instantiate("Point", instantiate("LookUp", sample_name())));
    }
  }

  void write(const RidgeOperation& suppress_non_maxima) {
    const kernels::Bounds frame = bounds_of(placement().frame);
    const kernels::EdgeMap map{step().input.width, step().input.height};
    add("Slopes").frame = frame;
    add_at(map.origin() * sizeof(kernels::EdgeWord), "SuppressNonMaxima", suppress_non_maxima.low,
           suppress_non_maxima.high)
        .frame = frame;
  }

  void write(const MotionOperation& motion) {
    add_at(0, instantiate("RunningAverage", sample_name()), bits_of(motion.rate));
  }

  void write(const FlatFieldOperation& field) {
    add(instantiate("GainMap", sample_name(), field.has_byte_levels ? "u8" : "u16", field.channels,
                    field.has_dark, field.rows == 1),
        {{}, {}, field.levels});
  }

  void write(const PaletteOperation& palette) {
    add(instantiate("ColorMap", sample_name()), {{}, {}, palette.colours});
  }

  const Pass& pass_;
  Feed feed_;
  std::vector<Placement> placements_;
  const KernelTuning& tuning_;
  Program& program_;
  std::size_t index_ = 0;
  StageText text_;
};

} // namespace

StageText write_stages(const Pass& pass, Feed feed, const KernelTuning& tuning, Program& program) {
  return StageWriter(pass, feed, tuning, program).write();
}

} // namespace rowflow::detail::cuda
