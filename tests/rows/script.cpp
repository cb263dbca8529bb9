#include "rows/script.hpp"

#include "common/arithmetic.hpp"
#include "schedule/row_plan.hpp"
#include "support/comparison.hpp"

#include <algorithm>

namespace rowflow::test {
namespace {

void replace_all(std::string& text, std::string_view name, int value) {
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name)) {
    text.replace(at, name.size(), std::to_string(value));
  }
}

Scene make_scene(const StreamedChain& chain, int height, bool is_flushed, Random& random) {
  ImageInfo info = chain.frame;
  info.height = height;
  Image input = make_image(info, random.pick({Content::mixed, Content::noise}), random);
  const std::string whole = chain.text(height, 0, height);
  Statistics statistics;
  Image output = run_reference(whole, input, statistics);
  const double tolerance = tolerance_of(whole, input);

  std::vector<std::optional<Statistics>> of_frames;
  for (int frame_top = 0; frame_top < height; frame_top += chain.frame.height) {
    const int top = frame_top + chain.top;
    if (top < height && !statistics.empty()) {
      run_reference(chain.text(height, top, std::min(chain.rows, height - top)), input, statistics);
    }
    of_frames.push_back(top < height ? std::optional(statistics) : std::nullopt);
  }
  return {std::move(input), std::move(output), tolerance, std::move(of_frames), is_flushed};
}

} // namespace

std::string StreamedChain::text(int height, int region_top, int region_rows) const {
  std::string filled = pattern;
  replace_all(filled, "{height}", height);
  replace_all(filled, "{top}", region_top);
  replace_all(filled, "{rows}", region_rows);
  return filled;
}

Script write_script(const StreamedChain& chain, bool endless, int rows, Random& random) {
  const int frame = chain.frame.height;
  const int step = detail::row_step(chain.frame.format);
  Script script;
  while (rows > 0) {
    int height = frame;
    if (endless) {
      height = detail::round_up(random.between(1, random.one_in(3) ? 4 : 4 * frame + 8), step);
    } else if (random.one_in(4)) {
      height = std::min(detail::round_up(random.between(1, frame), step), frame);
    }
    script.push_back(
        make_scene(chain, height, endless || height < frame || random.one_in(6), random));
    rows -= height;
  }
  return script;
}

} // namespace rowflow::test
