// An input is a byte each for the format, the width and the height, and then a chain.

#include "common/text.hpp"
#include "fuzz/target.hpp"
#include "support/cpu.hpp"
#include "support/images.hpp"
#include "support/passes.hpp"
#include "support/resources.hpp"

#include <rowflow/rowflow.hpp>

#include <algorithm>

namespace rowflow::test {
namespace {

constexpr std::size_t kFrameBytes = 3;

ImageInfo frame_of(const std::string& input) {
  static const std::vector<Format> formats = all_formats();
  const auto byte = [&](int index) { return static_cast<std::uint8_t>(input[index]); };
  return {formats[byte(0) % formats.size()], 1 + byte(1), 1 + byte(2) % 8};
}

/// So that no name reaches the disk.
std::string file_in_memory(const std::string& name) {
  if (name == "map.npy") {
    return map_file(5, 3, [](int x, int y) { return std::array{1.3F * x - 1, 0.6F * y}; });
  }
  if (name == "flat.png") {
    return "P5 16 1 255\nabcdefghijklmnop";
  }
  if (name == "unsharp.cu") {
    return code_target().seeds.front();
  }
  return name == "camera.yaml" ? calibration_target().seeds.front() : table_target().seeds.front();
}

bool stays_small(const Chain& chain, const ImageInfo& frame) {
  const detail::Graph graph = graph_of(chain, frame);
  return std::all_of(graph.nodes.begin(), graph.nodes.end(), [](const detail::Node& node) {
    const auto* look_up = node.as<detail::LookUp>();
    return std::int64_t{node.output->info.width} * node.output->info.height <= 8192 &&
           (look_up == nullptr || look_up->grid.tiles <= 8);
  });
}

void compare_cpu_with_reference(const Chain& chain, const ImageInfo& frame) {
  static const Device cpu = open_cpu(1);
  Random random(1);
  const Image input = make_image(frame, Content::mixed, random);
  const auto run = [&](const Device& device, Statistics& statistics) {
    Filter filter(device, chain, frame);
    Image output(device, filter.output_info(), Memory::host);
    filter.run(input, output, statistics);
    return output;
  };
  Statistics expected_statistics;
  Statistics statistics;
  const Image expected = run(reference_device(), expected_statistics);
  const Image actual = run(cpu, statistics);
  if (chain.is_exact(frame.format)) {
    const std::string faults =
        differences(actual, expected) + differences(statistics, expected_statistics);
    require_that(faults.empty(), faults);
  }
}

void take_chain(const std::string& input) {
  if (input.size() < kFrameBytes) {
    return;
  }
  // The comment keeps `@path` from reading a file.
  const Chain chain = Chain::parse("#\n" + input.substr(kFrameBytes), file_in_memory);
  const std::string printed = chain.to_string();
  try {
    require_that(Chain::parse(printed).to_string() == printed, "it prints anew: " + printed);
  } catch (const Error& error) {
    require_that(false, detail::concat("what it prints does not parse: ", error.what()));
  }
  const ImageInfo frame = frame_of(input);
  explain(chain, frame);
  if (stays_small(chain, frame) && !chain.has("custom")) {
    compare_cpu_with_reference(chain, frame);
  }
}

/// On the first frame that it fits. Some examples need a larger one than an input can name.
void add_seed(const std::string& text, std::vector<std::string>& seeds) {
  for (char format = 0; static_cast<std::size_t>(format) < all_formats().size(); ++format) {
    const std::string seed = std::string{format, 15, 5} + text;
    try {
      explain(Chain::parse(text, file_in_memory), frame_of(seed));
      seeds.push_back(seed);
      return;
    } catch (const Error&) {
      continue;
    }
  }
}

} // namespace

FuzzTarget chain_target() {
  std::vector<std::string> seeds;
  for (const OperatorInfo& info : all_operators()) {
    add_seed(info.example, seeds);
  }
  for (const char* text :
       {"crop(2, 2, 8, 4) | flip(vertical) | rotate(90) # turned\r\n| median(5, border=reflect)",
        "convolve([0.5 -2 1e3; 2, 4, 2; 1 2 1], divisor=16, offset=-3, abs=true, border=blank)",
        "resize(9, 7, method=area, fit=letterbox) | tensor([0.4 0.5 0.6], 2, layout=hwc, type=f16)",
        "histogram(bins=7, low=3, high=200, saturate=255, name='a b', region=[1 1 4 2]) | measure",
        "debayer(rggb, bits=6, shift=1, black=4, method=malvar) | white_balance(auto) | gamma(2.2)",
        "gain(1.5, offset=-9) | gaussian(7, sigma=1.2) | convert(gray16) | sobel(norm=l1)"}) {
    add_seed(text, seeds);
  }
  return {take_chain, seeds};
}

} // namespace rowflow::test
