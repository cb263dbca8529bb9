#include "cases/catalogue.hpp"

#include "backends/cpu/workers.hpp"
#include "cases/files.hpp"
#include "cases/graphs.hpp"
#include "common/text.hpp"

#include <rowflow/describe.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace rowflow::bench {
namespace {

using detail::concat;

constexpr Size kFullHd{1920, 1080};
constexpr Size kUltraHd{3840, 2160};
constexpr Size kLargest{16384, 8192};

// clang-format off
constexpr const char* kOperatorsAtEverySize[] = {
    "copy", "add(155)", "threshold(40)", "blur", "sobel", "gaussian(5)", "median(3)", "dilate",
    "transpose"};
constexpr const char* kOperatorsOnLargest[] = {
    "gain(1.5)", "invert", "sharpen", "emboss", "outline", "sobel_left", "sobel_right", "sobel_top",
    "sobel_bottom", "erode"};
constexpr const char* kOperatorsOnUltraHd[] = {
    "box(3)", "box(15)", "median(5)", "median(9)", "bilateral(7)", "dilate(7)", "open", "close",
    "flip(vertical)", "flip(horizontal)", "rotate(90)", "rotate(180)", "rotate(270)"};
// clang-format on

constexpr const char* kImageNetTensor = "tensor([0.485 0.456 0.406], [0.229 0.224 0.225])";
constexpr const char* kColorMatrix = "color_matrix([1.6 -0.4 -0.2; -0.3 1.5 -0.2; 0 -0.5 1.5])";

/// Rounded down to a multiple of `unit`, but not to nothing.
int multiple(int value, int unit) { return std::max(value / unit, 1) * unit; }

class Catalogue {
public:
  Catalogue(Backend backend, const Choices& choices)
      : choices_(choices), on_gpu_(backend == Backend::cuda),
        camera_(choices.size.value_or(kUltraHd)) {
    // The peers need whole patterns of a mosaic, and whole samples of chroma.
    camera_ = {multiple(camera_.width, 4), multiple(camera_.height, 2)};
    if (!on_gpu_ && !choices_.size) {
      choices_.size = kFullHd;
    }
  }

  std::vector<Case> list() {
    add_chains();
    add_operators();
    if (!on_gpu_) {
      add_cpu_windows();
    }
    add_formats();
    add_masks();
    add_statistics();
    add_arrays();
    add_camera();
    add_adaptive();
    add_graphs();
    if (on_gpu_) {
      add_transfers();
      add_shared_tiles();
      add_latencies();
    } else {
      add_scaling();
    }
    add_streams();
    add_examples();
    // With one size for all, some cases have become the same.
    std::vector<Case> unique;
    std::set<std::string> labels;
    std::copy_if(cases_.begin(), cases_.end(), std::back_inserter(unique),
                 [&](const Case& spec) { return labels.insert(label(spec)).second; });
    return unique;
  }

private:
  /// What it returns is good until the next call.
  Case& add(const std::string& chain, Size size, Format format = Format::gray8,
            Memory memory = Memory::device) {
    size = choices_.size.value_or(size);
    Case spec{section_, chain, chain, {format, size.width, size.height}};
    spec.memory = on_gpu_ ? memory : Memory::host;
    spec.pace = spec.memory == Memory::device ? Pace::queued : Pace::waited;
    return cases_.emplace_back(std::move(spec));
  }

  /// An operator with no case of its own is timed on its example, in the first format that it
  /// takes.
  void add_examples() {
    section_ = "examples";
    for (const OperatorInfo& op : all_operators()) {
      const auto times_it = [&](const Case& spec) {
        return spec.chain.substr(0, spec.chain.find('(')) == op.name &&
               spec.chain.find('|') == std::string::npos;
      };
      if (std::none_of(cases_.begin(), cases_.end(), times_it) &&
          (on_gpu_ || op.name != "custom")) {
        const Chain chain = chain_of({"", "", op.example, {Format::gray8, 1, 1}});
        const auto formats = all_formats();
        const Format format = *std::find_if(formats.begin(), formats.end(),
                                            [&](Format one) { return chain.output_format(one); });
        ImageInfo& input = add(op.example, kUltraHd, format).input;
        input = chain.input_info(input);
      }
    }
  }

  void add_chains() {
    section_ = "chains";
    add(kEdges, kUltraHd).subject = Subject::planning;
    add(kEdges, kFullHd);
    const std::string aligned = label(add(kEdges, kUltraHd));
    add(kEdges, kLargest);
    add(kEdges, kUltraHd, Format::nv12).relative_to = aligned;
    Case& unaligned = add(kEdges, kUltraHd);
    unaligned.input.width -= 2;
    unaligned.relative_to = aligned;
    add(kEdgesWithHistogram, kUltraHd);
    add(kEdgesWithHistogram, kLargest);
    add("gray | gaussian(5) | sobel", kUltraHd, Format::rgb);
    add("threshold(128) | open | measure", kUltraHd);
  }

  void add_operators() {
    section_ = "operators";
    for (const char* chain : kOperatorsAtEverySize) {
      for (const Size size : {kFullHd, kUltraHd, kLargest}) {
        add(chain, size);
      }
    }
    for (const char* chain : kOperatorsOnLargest) {
      add(chain, kLargest);
    }
    for (const char* chain : kOperatorsOnUltraHd) {
      add(chain, kUltraHd);
    }
    // The region starts on an odd column, as a user's usually does.
    const Size size = choices_.size.value_or(kUltraHd);
    add(concat("crop(101, 50, ", size.width - 256, ", ", size.height - 128, ')'), size);
  }

  /// Sizes whose cost on a CPU follows other laws than a GPU's does.
  void add_cpu_windows() {
    for (const char* chain : {"box(31)", "gaussian(7)", "erode(31)"}) {
      add(chain, kFullHd);
    }
  }

  void add_scaling() {
    section_ = "scaling";
    const auto on_threads = [&](int threads) -> Case& {
      Case& spec = add(kEdges, kFullHd);
      spec.threads = threads;
      return spec;
    };
    // As many bytes as the two frames of ten times its size, so that both come from as far away.
    Case& small = on_threads(1);
    small.least_ring_frames = 20;
    const std::string first = label(small);
    for (int threads = 2; threads <= detail::cpu::available_cores(); threads *= 2) {
      on_threads(threads);
    }
    Case& large = on_threads(1);
    large.relative_to = first;
    large.input.width = std::min(static_cast<int>(large.input.width * std::sqrt(10)), kMaxSide);
    large.input.height = static_cast<int>(large.input.height * std::sqrt(10));
    if (std::int64_t{large.input.width} * large.input.height > kMaxPixels) {
      cases_.pop_back();
    }
    // Between a camera's frames the workers sleep, and each frame has to wake them.
    on_threads(1).pace = Pace::paced;
    on_threads(2).pace = Pace::paced;
  }

  /// Each peer has only one matrix for NV12.
  ColorMatrix peers_matrix() const { return on_gpu_ ? ColorMatrix::bt709 : ColorMatrix::bt601; }

  void add_formats() {
    section_ = "formats";
    for (const Format format : {Format::gray16, Format::grayf32, Format::rgb, Format::rgba}) {
      for (const char* chain : {"blur", "sharpen", "emboss"}) {
        add(chain, kUltraHd, format);
      }
    }
    add("gray", kUltraHd, Format::rgb);
    add("convert(rgb)", kUltraHd, Format::nv12).input.matrix = peers_matrix();
    add("convert(rgb)", kUltraHd, Format::i420);
    add("convert(i420)", kUltraHd, Format::rgb);
    add("convert(rgba)", kUltraHd, Format::rgb);
    add("convert(gray8)", kUltraHd, Format::gray16);
    add("convert(grayf32)", kUltraHd);
  }

  void add_convolve(const FloatMask& mask, Format format) {
    Case& spec = add(mask.convolve_text(), kUltraHd, format);
    spec.name = concat("convolve(", mask.side, 'x', mask.side,
                       mask.factor.empty() ? "" : " separable", ')');
    spec.mask = mask;
  }

  void add_masks() {
    section_ = "masks";
    for (const int side : {3, 7, 15, 31}) {
      add_convolve(dense_mask(side), Format::gray8);
    }
    add_convolve(dense_mask(7), Format::rgb);
    add_convolve(dense_mask(7), Format::grayf32);
    add_convolve(dense_mask(15), Format::grayf32);
    add_convolve(tent_mask(15), Format::gray8);
    add_convolve(tent_mask(15), Format::rgb);
    add("gaussian(31)", kUltraHd).mask = gaussian_mask(31);
  }

  void add_statistics() {
    section_ = "statistics";
    for (const Size size : {kFullHd, kUltraHd, kLargest}) {
      add("histogram", size).scene = Scene::noise;
      add("histogram", size).scene = Scene::flat;
      if (choices_.photo) {
        add("histogram", size).scene = Scene::photo;
      }
    }
    add("measure", kLargest);
    for (const char* chain : {"measure", "profile(rows)", "profile(columns)", "focus"}) {
      add(chain, kUltraHd);
    }
  }

  void add_array(const std::string& name, const ArrayCall& call, Size bytes) {
    Case& spec = add("", bytes);
    spec.name = name;
    spec.subject = Subject::array;
    spec.scene = Scene::noise;
    spec.array = call;
    spec.input.width -= spec.input.width % 16;
    spec.input.height -= spec.input.height % 2;
  }

  void add_arrays() {
    section_ = "arrays";
    constexpr Size kHalfOfLargest{kLargest.width, kLargest.height / 2};
    constexpr int kMostBins = 1 << 20;
    add_array("sum", {ArrayCall::sum, "int32", 4}, kLargest);
    for (const auto& [type, bytes] : {std::pair{"float32", 4}, {"float64", 8}}) {
      add_array("sum", {ArrayCall::sum, type, bytes}, kLargest);
      add_array("dot", {ArrayCall::dot, type, bytes}, kLargest);
    }
    add_array("histogram(1024 bins)", {ArrayCall::histogram, "uint32", 4, 1024}, kHalfOfLargest);
    add_array("histogram(2^20 bins)", {ArrayCall::histogram, "uint32", 4, kMostBins},
              kHalfOfLargest);
    add_array("histogram(65536 bins, to 255)", {ArrayCall::capped_histogram, "uint32", 4, 65536},
              kHalfOfLargest);
    add_array("joint_histogram(256x256)", {ArrayCall::joint_histogram, "uint8", 1, 256 * 256},
              kHalfOfLargest);
    for (const auto& [type, bytes] : {std::pair{"uint16", 2}, {"uint32", 4}, {"uint64", 8}}) {
      add_array("transpose", {ArrayCall::transpose, type, bytes}, kHalfOfLargest);
    }
    add_array("compare", {ArrayCall::compare, "uint8", 1}, kLargest);
  }

  Case& add_from_camera(const std::string& chain, Format format) {
    Case& spec = add(chain, camera_, format);
    spec.input = {format, camera_.width, camera_.height};
    spec.input.mosaic = chain.rfind("debayer", 0) == 0 ? Mosaic::rggb : Mosaic::none;
    return spec;
  }

  /// A network's square input: 640 from 3840.
  int network_side() const { return multiple(camera_.width / 6, 32); }

  void add_resizes() {
    const Size half{multiple(camera_.width / 2, 2), multiple(camera_.height / 2, 2)};
    const Size third{multiple(camera_.width / 3, 2), multiple(camera_.height / 3, 2)};
    const Size square{network_side(), network_side()};
    const auto add_resize = [&](const char* method, Format format, const std::vector<Size>& sizes) {
      for (const Size size : sizes) {
        add_from_camera(concat("resize(", size.width, ", ", size.height, method, ')'), format);
      }
    };
    add_resize(", linear", Format::gray8, {half, square});
    add_resize(", linear", Format::rgb, {half, third, square});
    add_resize(", linear", Format::rgba, {third});
    add_resize(", linear", Format::nv12, {half, third});
    add_resize(", nearest", Format::gray8, {half});
    add_resize(", nearest", Format::rgb, {square});
    add_resize(", nearest", Format::rgba, {third});
    add_resize(", area", Format::gray8, {third});
    add_resize(", area", Format::rgb, {square});
    add_resize(", area", Format::rgba, {half});
    add_resize(", area", Format::nv12, {third});
  }

  void add_camera() {
    section_ = "camera";
    const int side = network_side();
    Case& network = add_from_camera(
        concat("resize(", side, ", ", side, ", fit=letterbox) | ", kImageNetTensor), Format::nv12);
    network.name = kNetworkJob;
    network.input.matrix = peers_matrix();
    add_from_camera(kUndistort, Format::nv12);
    add_from_camera(concat("debayer(rggb) | white_balance(auto) | ", kColorMatrix,
                           " | gamma(2.2) | convert(nv12)"),
                    Format::gray8)
        .name = kRawJob;

    add_resizes();
    for (const char* chain : {kUndistort, "remap(map.npy)", "gamma(2.2)"}) {
      add_from_camera(chain, Format::gray8);
      add_from_camera(chain, Format::rgb);
    }
    add_from_camera("lut(curve.txt)", Format::gray8);
    add_from_camera("debayer(rggb)", Format::gray8);
    add_from_camera("debayer(rggb)", Format::gray16);
    add_from_camera(kUnpackedRaw, Format::gray16).input.bits = 10;
    add_from_camera(kPackedRaw, Format::gray16).input.packing = Packing::mipi10;
    add_from_camera("debayer(rggb, method=malvar)", Format::gray8);
    add_from_camera(kGivenGains, Format::rgb);
    add_from_camera("white_balance(auto)", Format::rgb);
    add_from_camera(kColorMatrix, Format::rgb).name = "color_matrix(3x3)";
    add_from_camera(kImageNetTensor, Format::rgb).name = "tensor(mean, std)";
  }

  void add_adaptive() {
    section_ = "adaptive";
    add_from_camera("median | autolevel(smoothing=0.9) | palette(inferno) | convert(nv12)",
                    Format::gray16)
        .name = "thermal to video";
    add_from_camera("histogram | measure | focus | clahe", Format::gray8).name =
        "exposure and focus";
    add_from_camera(concat("gray | resize(", camera_.width / 4, ", ", camera_.height / 4,
                           ") | blur | motion | threshold(25) | dilate | measure"),
                    Format::nv12)
        .name = "motion gate";
    const int face = std::max(std::min(camera_.height / 5, camera_.width / 6), 1);
    add_from_camera(concat("pixelate(16, [", face, ' ', face, ' ', face, ' ', face, "; ", 5 * face,
                           ' ', 2 * face, ' ', face, ' ', face, "])"),
                    Format::nv12)
        .name = "privacy mask";
    add_from_camera(
        concat(kLineField, " | median | sobel | threshold(60) | close | profile(columns)"),
        Format::gray8)
        .name = kInspectionJob;

    for (const char* chain :
         {"equalize", "otsu", "clahe", "autolevel", kCanny, "motion", kLineField,
          "flatfield(flat.pgm)", "palette(inferno)", "pixelate(16)"}) {
      add_from_camera(chain, Format::gray8);
    }
    for (const char* chain : {"otsu", "clahe", "autolevel"}) {
      add_from_camera(chain, Format::gray16);
    }
    add_from_camera(kCanny, Format::gray8).scene = Scene::noise;
    if (choices_.photo) {
      add_from_camera(kCanny, Format::gray8).scene = Scene::photo;
    }
    if (on_gpu_) {
      add_from_camera(kCustomBlur, Format::gray8).same_as = "blur";
    }
  }

  void add_graphs() {
    section_ = "graphs";
    for (const GraphCase& graph : kGraphCases) {
      Case& spec = add_from_camera(graph.chain, graph.format);
      spec.name = graph.name;
      spec.input.matrix = graph.format == Format::nv12 ? peers_matrix() : spec.input.matrix;
    }
  }

  /// Adds a case for each kind of memory that the CPU can reach.
  void add_on_host(const std::string& name, const std::string& chain, Subject subject) {
    std::vector<std::pair<Memory, bool>> kinds{
        {Memory::host, true}, {Memory::mapped, true}, {Memory::mapped, false}};
    if (choices_.managed) {
      kinds.emplace_back(Memory::managed, false);
    }
    for (const auto& [memory, staged] : kinds) {
      Case& spec = add(chain, kUltraHd, Format::gray8, memory);
      spec.name = name;
      spec.subject = subject;
      spec.staged = staged;
    }
  }

  void add_transfers() {
    section_ = "memory";
    add_on_host("to the GPU", "copy", Subject::upload);
    add_on_host("from the GPU", "copy", Subject::download);
    add_on_host("measure", "measure", Subject::chain);
    add_on_host("invert | measure", "invert | measure", Subject::chain);
  }

  void add_shared_tiles() {
    for (const bool dynamic : {false, true}) {
      for (const auto& [access, words] : {std::pair{TileUse::rows, "by row"},
                                          {TileUse::columns, "by column"},
                                          {TileUse::padded_columns, "by column, padded"}}) {
        Case& spec = add("copy", kUltraHd, Format::grayf32);
        spec.name = concat(dynamic ? "dynamic" : "static", " tile, ", words);
        spec.tile = {access, dynamic};
        spec.subject = Subject::shared_tile;
      }
    }
  }

  void add_latencies() {
    section_ = "latency";
    add(kEdges, kFullHd, Format::gray8, Memory::host);
    if (choices_.managed) {
      add(kEdges, kFullHd, Format::gray8, Memory::managed);
    }
    for (const Memory memory : {Memory::mapped, Memory::device}) {
      for (const Pace pace : {Pace::waited, Pace::paced}) {
        add(kEdges, kFullHd, Format::gray8, memory).pace = pace;
      }
    }
  }

  void add_stream(const std::string& chain, Size size, const StreamUse& use) {
    if (on_gpu_ || !use.is_on_gpu()) {
      add(chain, size, Format::gray8, use.is_on_gpu() ? Memory::mapped : Memory::host).stream = use;
    }
  }

  void add_streams() {
    section_ = "streams";
    for (const char* chain : {kBrighten, kEdges}) {
      for (const StreamUse::Way way :
           {StreamUse::resident, StreamUse::strips, StreamUse::cpu, StreamUse::plain_loop}) {
        add_stream(chain, kFullHd, {StreamUse::row, way});
      }
    }
    add_stream(kEdges, kFullHd, {StreamUse::last_row, StreamUse::resident});
    add_stream(kEdges, kFullHd, {StreamUse::last_row, StreamUse::strips});
    constexpr Size kLineScan{8192, 1024};
    add_stream(kEdges, kLineScan, {StreamUse::rate, StreamUse::resident});
    add_stream(kEdges, kLineScan, {StreamUse::rate, StreamUse::strips, kRowsInStrip});
    add_stream(kEdges, kLineScan, {StreamUse::rate, StreamUse::cpu, kRowsInStrip});
    add_stream(kEdges, kLineScan, {StreamUse::row, StreamUse::resident});
    add_stream(kEdges, kLineScan, {StreamUse::row, StreamUse::plain_loop});
  }

  Choices choices_;
  bool on_gpu_;
  Size camera_; ///< The same on every back end.
  std::string section_;
  std::vector<Case> cases_;
};

} // namespace

std::vector<Case> all_cases(Backend backend, const Choices& choices) {
  return Catalogue(backend, choices).list();
}

} // namespace rowflow::bench
