#include "support/comparison.hpp"

#include "common/text.hpp"
#include "support/passes.hpp"
#include "support/random_chain.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::test {
namespace {

using detail::concat;

std::string describe(const Trial& trial) {
  const std::string output = trial.output == Trial::Output::separate
                                 ? "to " + trial.output_storage.to_string()
                             : trial.output == Trial::Output::in_place ? "in place"
                                                                       : "with no output";
  return concat(trial.chain, "\non ", detail::describe(trial.info), " from ",
                trial.input_storage.to_string(), ' ', output, '\n');
}

std::vector<Trial> plan_trials(const std::string& pattern, const ImageInfo& info,
                               const Sweep& sweep, Random& random) {
  const std::string text = fit_pattern(pattern, info, random);
  const Chain chain = Chain::parse(text);
  const detail::Graph graph = graph_of(chain, info);

  std::vector<Trial> trials;
  const auto add = [&](Trial::Output output, bool is_aligned) {
    const auto storage = [&](const ImageInfo& frame) {
      const Memory memory = random.pick(sweep.memories);
      return sweep.is_exact ? Storage::exact(frame, memory)
             : is_aligned   ? Storage::aligned(frame, memory, random)
                            : Storage::any(frame, memory, random);
    };
    const Content content =
        random.pick({Content::mixed, Content::mixed, Content::mixed, Content::mixed, Content::noise,
                     Content::noise, Content::smooth, Content::extremes, Content::flat});
    trials.push_back({text, info, content, storage(info), output, storage(graph.output().info)});
  };
  // Whole vectors in aligned rows take a kernel of their own, so those widths run both ways.
  const bool is_whole_vectors = info.width % 16 == 0;
  add(Trial::Output::separate, is_whole_vectors || random.one_in(4));
  if (is_whole_vectors && !sweep.is_exact && random.one_in(2)) {
    add(Trial::Output::separate, false);
  }
  if (chain.effect() == Effect::none) {
    add(Trial::Output::none, is_whole_vectors);
  }
  if (graph.can_run_in_place()) {
    add(Trial::Output::in_place, is_whole_vectors);
  }
  return trials;
}

bool remembers(const Chain& chain) {
  return 0 < count_parts(detail::Access::script(chain).stages, [](const detail::Stage& stage) {
           return stage.op->name == "autolevel" ||
                  (stage.op->remembers != nullptr && stage.op->remembers(stage));
         });
}

/// Enough for each plane of `motion` to be both written and read.
std::vector<Image> earlier_frames(const Chain& chain, const ImageInfo& info, Random& random) {
  std::vector<Image> frames;
  if (remembers(chain)) {
    for (const Content content : {Content::smooth, Content::mixed}) {
      frames.push_back(make_image(info, content, random));
    }
  }
  return frames;
}

Filter filter_after(const Device& device, const Chain& chain, const ImageInfo& info,
                    const std::vector<Image>& frames) {
  Filter filter(device, chain, info);
  for (const Image& frame : frames) {
    filter.run(frame, Image(device, filter.output_info()).view());
  }
  return filter;
}

struct Answer {
  const std::vector<Image>& earlier;
  const Image& source;
  const Image& image;
  const Statistics& statistics;
  double tolerance;
};

std::string faults_on(const Device& device, const Chain& chain, const Trial& trial,
                      const Answer& right) {
  const PaddedFrame input(device, right.source, trial.input_storage);
  Filter filter = filter_after(device, chain, trial.info, right.earlier);
  Statistics statistics;
  std::string faults;
  if (trial.output == Trial::Output::in_place) {
    filter.run(input.view(), input.view(), statistics);
    return input.faults(right.image, right.tolerance) + differences(statistics, right.statistics);
  }
  if (trial.output == Trial::Output::none) {
    filter.run(input.view(), statistics);
  } else {
    const PaddedFrame output(device, filter.output_info(), trial.output_storage);
    filter.run(input.view(), output.view(), statistics);
    faults = output.faults(right.image, right.tolerance);
  }
  if (const std::string damage = input.faults(right.source); !damage.empty()) {
    faults += "the input was written: " + damage;
  }
  return faults + differences(statistics, right.statistics);
}

} // namespace

double tolerance_of(const std::string& chain, const ConstImageView& input) {
  // Expressions are exact in floats too, and the graphs of the tests round floats in nothing else.
  if (const Chain parsed = Chain::parse(chain);
      parsed.output_format(input.info.format) != Format::grayf32 ||
      detail::Access::script(parsed).statements.size() > 1) {
    return 0;
  }
  double largest = 0;
  Image frame = run_reference("copy", input);
  for (const std::string& stage : stages_of("copy | " + chain)) {
    frame = run_reference(stage, frame);
    for (const double sample :
         frame.info().format == Format::grayf32 ? samples_of(frame) : Samples{}) {
      largest = std::max(largest, std::abs(sample));
    }
  }
  return 1e-5 * largest;
}

std::string faults_of(const Devices& devices, const Trial& trial, const std::string& right_chain,
                      Random& random) {
  const Image source = make_image(trial.info, trial.content, random);
  Statistics right_statistics;
  const Chain right_stages = Chain::parse(right_chain);
  const std::vector<Image> earlier = earlier_frames(right_stages, trial.info, random);
  Filter reference = filter_after(reference_device(), right_stages, trial.info, earlier);
  Image right(reference_device(), reference.output_info(), Memory::host);
  reference.run(source, right, right_statistics);
  const double tolerance = tolerance_of(right_chain, source);

  const Chain chain = Chain::parse(trial.chain); // Once, so that its files are read once.
  for (const Device& device : devices) {
    const std::string faults =
        faults_on(device, chain, trial, {earlier, source, right, right_statistics, tolerance});
    if (!faults.empty()) {
      return concat("on ", device.name(), ": ", faults);
    }
  }
  return "";
}

std::string faults_of(const Devices& devices, const std::string& pattern, Format format,
                      const Sweep& sweep, Random& random, const Rewrite& for_reference) {
  constexpr std::size_t kFaultsShown = 2;
  std::string report;
  std::vector<std::string> wrong;
  std::vector<std::string> right;
  for (const Size& size : sweep.sizes) {
    ImageInfo info = sweep.tags;
    info.format = format;
    info.width = size.width;
    info.height = size.height;
    // Rows of gray16 stand in for packed ones, so they must be as long.
    info.width = pattern.rfind("unpack", 0) == 0 ? std::max(info.width, 3) : info.width;
    for (const Trial& trial : plan_trials(pattern, info, sweep, random)) {
      std::string faults;
      try {
        faults = faults_of(devices, trial, for_reference ? for_reference(trial.chain) : trial.chain,
                           random);
      } catch (const Error& error) {
        return concat(report, describe(trial), "threw: ", error.what());
      }
      (faults.empty() ? right : wrong).push_back(concat(size.width, 'x', size.height));
      if (!faults.empty() && wrong.size() <= kFaultsShown) {
        report += describe(trial) + faults;
      }
    }
  }
  return wrong.empty() ? ""
                       : concat(report, "wrong: ", detail::join(wrong, " "),
                                "\nright: ", detail::join(right, " "));
}

} // namespace rowflow::test
