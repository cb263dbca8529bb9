#include "cases/files.hpp"
#include "cases/scene.hpp"
#include "image/layout.hpp"
#include "rig.hpp"
#include "tasks/further_ports.hpp"
#include "tasks/task.hpp"

#include <algorithm>

namespace rowflow::bench {
namespace {

/// What the SDK promises for floats whose magnitude is 1.
constexpr Tolerance kFloatSamples{1e-5};

class ChainTask final : public Task {
public:
  ChainTask(const Device& device, const Case& what, const ConstImageView& scene)
      : Task(what, scene) {
    const Chain chain = chain_of(spec);
    if (spec.subject == Subject::chain && !spec.stream) {
      filter_ = spec.threads ? Filter(open_device(Backend::cpu, *spec.threads), chain, spec.input)
                             : Filter(device, chain, spec.input);
      ports_.emplace(device, *filter_);
    }
    expected =
        compute_expected(spec.same_as.empty() ? chain : Chain::parse(spec.same_as), scene,
                         spec.scene == Scene::patches ? std::optional(kScenePeriod) : std::nullopt);
    if (expected.image) {
      output = chain.output_info(spec.input);
    }
    // A crop does not read the whole frame, nor does a chain that discards chroma.
    const std::size_t all_read = explain(chain, spec.input).front().bytes_read;
    bytes_read = std::min<std::size_t>(all_read, detail::frame_bytes(spec.input));
    further_bytes = all_read - bytes_read + (ports_ ? ports_->bytes_written() : 0);
  }

  Contender contender(const Rig& rig, From checked_from, To checked_to) override {
    if (!filter_) {
      return {rig.experiment(spec)};
    }
    const bool in_turn_with_rig = spec.pace == Pace::queued || spec.staged;
    const SubmitOptions options =
        ports_.value().added_to(in_turn_with_rig ? rig.submit_options() : SubmitOptions());
    const Job run = [this, options](From from, To to) {
      launches = submit(from, to, options).wait(statistics_).launches;
    };
    Contender ours{run, output && output->format == Format::grayf32 ? kFloatSamples : Tolerance{}};
    ours.numbers = [this](const std::uint8_t* /*answer*/) {
      return ports_->numbers_with(statistics_);
    };
    if (spec.pace == Pace::queued) {
      ours.job = [this, options](From from, To to) { submit(from, to, options); };
      // A graph keeps its statistics to itself, so they are those of one more frame after it.
      ours.numbers = [=, read = ours.numbers](const std::uint8_t* answer) {
        run(checked_from, checked_to);
        return read(answer);
      };
    } else if (spec.staged) {
      ours.job = rig.staged(run, spec.input, output);
    } else {
      ours.launch = Launch::blocking;
    }
    return ours;
  }

private:
  Ticket submit(From from, To to, const SubmitOptions& options) {
    return output ? filter_->submit(from, to, options) : filter_->submit(from, options);
  }

  std::optional<FurtherPorts> ports_; ///< The filter waits for its frames before these go.
  std::optional<Filter> filter_;
  Statistics statistics_;
};

} // namespace

std::unique_ptr<Task> make_chain_task(const Device& device, const Case& spec,
                                      const ConstImageView& scene) {
  return std::make_unique<ChainTask>(device, spec, scene);
}

} // namespace rowflow::bench
