#include "schedule/row_plan.hpp"

#include "common/arithmetic.hpp"
#include "common/edge.hpp"
#include "common/enum_names.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace rowflow {
namespace {

constexpr detail::EnumNames<StreamMode, 2> kModes{"StreamMode", {"strips", "resident"}};

} // namespace

std::string_view to_string(StreamMode mode) try {
  return kModes.name_of(mode);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

StreamMode parse_stream_mode(std::string_view name) try {
  if (const std::optional<StreamMode> mode = kModes.find(name)) {
    return *mode;
  }
  detail::fail(ErrorCode::invalid_argument, "there is no stream mode '", name,
               "'. Use strips to share the GPU, or resident for the lowest latency.");
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

namespace detail {
namespace {

constexpr int kUsualDepth = 256;

void require_rows_in_order(const Node& node) {
  const auto* crop = node.moves_by<Crop>();
  if (node.has(kFramesOnly) || (node.state != nullptr && !node.access.needs_all())) {
    fail(ErrorCode::invalid_chain, node.stage,
         " works on frames only, and not on a stream of rows");
  }
  if (const auto* resize = node.moves_by<Resize>(); resize != nullptr && resize->pick_row) {
    fail(ErrorCode::invalid_chain, node.stage,
         " cannot work on the fields of an interlaced stream of rows. Put GStreamer's deinterlace "
         "first, or filter whole frames.");
  }
  if (node.access.needs_all() || node.operand != nullptr ||
      (crop != nullptr && crop->orientation.flip_y)) {
    fail(ErrorCode::invalid_chain, node.stage,
         " needs the whole frame, so it cannot work on a stream of rows");
  }
  if (node.output->info.height != node.input->info.height) {
    fail(ErrorCode::invalid_chain, node.stage,
         " drops rows, and a stream gives a row for each that it takes. Crop only columns, with "
         "y=0 and height=",
         node.input->info.height);
  }
}

void require_one_input_and_output(const Graph& chain) {
  if (chain.inputs().size() > 1 || chain.outputs().size() > 1 || !chain.paintings().empty()) {
    fail(ErrorCode::invalid_chain, '\'', chain.text, "' has ",
         chain.outputs().size() > 1 ? "a second output" : "a second input or a picture",
         ", so it works on frames only, and not on a stream of rows");
  }
}

/// The rows that it must take together, for the chroma of all that it loads and stores.
int step_of(const Pass& pass) {
  int step = std::max(row_step(pass.source().info.format), row_step(pass.result().info.format));
  for (const Value* loaded : pass.loads()) {
    step = std::max(step, row_step(loaded->info.format));
  }
  return step;
}

int choose_depth(int wanted, int least, int pairing) {
  if (wanted == 0) {
    return std::max(kUsualDepth, 2 * least);
  }
  if (wanted < least) {
    fail(ErrorCode::invalid_argument, "a depth of ", wanted,
         " rows is too small; this chain needs at least ", least);
  }
  if (wanted >= kMaxSide) {
    fail(ErrorCode::limit_exceeded, "a depth of ", wanted, " rows is too large; the most is ",
         kMaxSide - 1);
  }
  return round_up(wanted, pairing);
}

} // namespace

int chroma_shift_y(Format format) {
  const Layout& layout = layout_of(format);
  return layout.family == Family::yuv ? layout.components[1].shift_y : 0;
}

RowPlan::RowPlan(const Graph& chain, const Budget& budget, const RowStreamOptions& options)
    : passes(partition(chain, budget)), mode(options.mode) {
  kModes.validate(mode);
  require_one_input_and_output(chain);
  std::for_each(chain.nodes.begin(), chain.nodes.end(), require_rows_in_order);

  ring.height = graph().input().info.height;
  ring.endless = options.endless;
  ring.pairing = ring.step = 1;
  int history = 0;
  int lag = 0;
  int arriving_step = row_step(graph().input().info.format);
  for (const Pass& pass : passes) {
    RingGeometry& geometry = geometries.emplace_back();
    geometry.reach = pass.reach().y;
    geometry.step = step_of(pass);
    ring.pairing = std::max(ring.pairing, geometry.step);
    radius += geometry.reach;
    history = std::max(history, geometry.history());
    // Where rows arrive singly, the first of a pair also waits for the second.
    lag += arriving_step >= geometry.step ? geometry.history() : geometry.reach + 1;
    arriving_step = geometry.step;
  }
  if (ring.endless && ring.height % ring.pairing != 0) {
    fail(ErrorCode::invalid_argument,
         "4:2:0 rows come in pairs, so an endless image of them needs "
         "an even height for its frames, and not ",
         ring.height);
  }

  least_depth = round_up(history + lag + row_step(graph().input().info.format), ring.pairing);
  ring.depth = choose_depth(options.depth, least_depth, ring.pairing);
  ring.totals_slots = ring.depth / ring.height + 2;
  window = ring.depth - history;
  for (RingGeometry& geometry : geometries) {
    geometry = {ring.height,  ring.depth,     ring.totals_slots, ring.pairing,
                ring.endless, geometry.reach, geometry.step};
  }
}

std::size_t RowPlan::ring_of(const Value& value) const {
  const auto maker = std::find_if(passes.begin(), passes.end(),
                                  [&](const Pass& pass) { return pass.makes(&value); });
  return maker != passes.end() ? maker - passes.begin() + 1 : 0;
}

int RowPlan::rows_needed(int rows) const {
  if (rows < 1 || rows > kMaxSide) {
    fail(ErrorCode::invalid_argument, "cannot tell what ", rows, " rows need; ask for 1 to ",
         kMaxSide);
  }
  for (auto geometry = geometries.rbegin(); geometry != geometries.rend(); ++geometry) {
    rows = round_up(rows, geometry->step) + geometry->reach;
  }
  return round_up(rows, row_step(graph().input().info.format));
}

Forecast::Forecast(const RowPlan& plan)
    : plan_(plan), cursors_(plan.geometries.size(), kernels::kFirstRow) {}

void Forecast::run(Position committed, bool is_end) {
  committed_ = committed;
  for (std::size_t pass = 0; pass < cursors_.size(); ++pass) {
    const RingGeometry& geometry = plan_.geometries[pass];
    const Position available = is_end ? committed : reaching(pass);
    Cursor& cursor = cursors_[pass];
    while (const int rows = cursor.next_batch(geometry, available, is_end, geometry.depth).rows) {
      cursor.advance(geometry, rows);
    }
    if (is_end) {
      cursor.end_image(geometry);
    }
  }
}

} // namespace detail
} // namespace rowflow
