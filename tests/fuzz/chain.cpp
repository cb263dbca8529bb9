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
  if (name == "golden.png") {
    return "P5 16 6 255\n" + std::string(std::size_t{16} * 6, 'g');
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
  const std::vector<std::string> inputs = chain.inputs();
  const std::vector<std::string> outputs = chain.outputs();
  const auto run = [&](const Device& device, Statistics& statistics) {
    Filter filter(device, chain, frame);
    SubmitOptions options;
    for (const std::string& name : inputs) {
      options.with_input(name, input);
    }
    std::vector<Image> results;
    for (const std::string& name : outputs) {
      options.with_output(name,
                          results.emplace_back(device, filter.output_info(name), Memory::host));
    }
    results.emplace_back(device, filter.output_info(), Memory::host);
    filter.submit(input, results.back(), options).wait(statistics);
    return results;
  };
  Statistics expected_statistics;
  Statistics statistics;
  const std::vector<Image> expected = run(reference_device(), expected_statistics);
  const std::vector<Image> actual = run(cpu, statistics);
  if (chain.is_exact(frame.format)) {
    std::string faults = differences(statistics, expected_statistics);
    for (std::size_t i = 0; i < actual.size(); ++i) {
      faults += differences(actual[i], expected[i]);
    }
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
        "e = gray | sobel; expr('where(e > k and not v.hue < 9, white, v[1, -2])', k=6)",
        "s = measure; flip(vertical) | expr('mix(last, v, 0.5) % 7 - s.mean', format=gray16)",
        "a = blur | output(a); b = input(b) | absdiff(golden.png); a | blend(b, in) | mask(a);",
        "expr('clamp(x * y, black, 9e1)', 'min(v.r, sqrt(height), -1)', 'round(v.alpha / 0)')",
        "gain(1.5, offset=-9) | gaussian(7, sigma=1.2) | convert(gray16) | sobel(norm=l1)"}) {
    add_seed(text, seeds);
  }
  return {take_chain, seeds};
}

} // namespace rowflow::test
