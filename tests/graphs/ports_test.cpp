// Several inputs and outputs in one submit.

#include "sdk/checks.hpp"
#include "support/padded_frame.hpp"

namespace rowflow::test {
namespace {

constexpr ImageInfo kLeft{Format::nv12, 48, 20};
constexpr ImageInfo kRight{Format::rgb, 24, 10};

} // namespace

ON_EVERY_BACKEND("each input is read and each output is written, in any memory") {
  const Chain chain =
      Chain::parse("r = input(right) | output(raw) | resize(48, 20); "
                   "d = absdiff(r) | output(diff) | output(again) | threshold(40) | measure; "
                   "t = d | gray | resize(8, 4) | tensor | output(net); "
                   "pixelate(4, all) | output(hidden) | mask(d)")
          .with_input("Right", kRight);
  CHECK(chain.inputs() == std::vector<std::string>{"right"});
  CHECK(chain.outputs() == std::vector<std::string>{"raw", "diff", "again", "net", "hidden"});
  CHECK(chain.tensor_info(kLeft, "net").value().width == 8);

  Random random(1);
  const Image left = make_image(kLeft, Content::mixed, random);
  const Image right = make_image(kRight, Content::mixed, random);
  const auto run = [&](const Device& on, Memory memory, std::vector<PaddedFrame>& outputs,
                       Statistics& statistics) {
    Filter filter(on, chain, kLeft);
    const PaddedFrame first(on, left, Storage::any(kLeft, memory, random));
    const PaddedFrame second(on, right, Storage::any(kRight, memory, random));
    std::vector<std::string> names = chain.outputs();
    names.emplace_back();
    SubmitOptions options;
    for (const std::string& name : names) {
      const ImageInfo& info = filter.output_info(name);
      outputs.emplace_back(on, info, Storage::any(info, memory, random));
      if (!name.empty()) {
        options.with_output(name, outputs.back().view());
      }
    }
    return filter
        .submit(first.view(), outputs.back().view(), options.with_input("right", second.view()))
        .wait(statistics);
  };

  std::vector<PaddedFrame> expected;
  Statistics expected_statistics;
  run(reference_device(), Memory::host, expected, expected_statistics);
  CHECK(differences(expected[0].view(), right) == kNoFault);
  CHECK(differences(expected[1].view(), expected[2].view()) == kNoFault);
  CHECK(differences(expected[4].view(), run_reference("pixelate(4, all)", left)) == kNoFault);
  for (const Memory memory : {Memory::host, Memory::mapped, Memory::device}) {
    std::vector<PaddedFrame> outputs;
    Statistics statistics;
    const RunReport report = run(device, memory, outputs, statistics);
    CHECK(report.copies == (device.backend() == Backend::cuda && memory == Memory::host ? 8 : 0));
    CHECK(statistics == expected_statistics);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      CAPTURE(i);
      CHECK(outputs[i].faults(expected[i].view(), i == 3 ? 1e-6 : 0) == kNoFault);
    }
  }
}

ON_EVERY_BACKEND("a chain that changes only its further outputs needs no main one") {
  const ImageInfo info{Format::gray8, 2, 1};
  Filter filter(device, Chain::parse("r = input(right) | absdiff(in) | output(diff); in"), info);
  const Image left = make_image(info, {10, 20});
  const Image right = make_image(info, {13, 15});
  Image diff(reference_device(), info, Memory::host);
  filter.submit(left, SubmitOptions().with_input("right", right).with_output("diff", diff)).wait();
  CHECK(samples_of(diff) == Samples{3, 5});
}

TEST_CASE("Images that are missing, unknown, of another size or overlapping are refused") {
  const ImageInfo info{Format::gray8, 4, 4};
  const Chain chain = Chain::parse("r = input(right); absdiff(r) | output(diff) | invert");
  Filter filter(reference_device(), chain, info);
  Image left = make_image(info, {1});
  Image right = make_image(info, {2});
  Image diff = make_image(info, {0});
  Image output = make_image(info, {0});
  const auto submit = [&](const SubmitOptions& options) {
    filter.submit(left, output, options).wait();
  };
  const auto whole = [&] {
    return SubmitOptions().with_input("right", right).with_output("diff", diff);
  };

  CHECK_NOTHROW(submit(whole()));
  CHECK_REFUSED(submit({}), invalid_argument, "the chain has input(right)");
  CHECK_REFUSED(submit(SubmitOptions().with_input("right", right)), invalid_argument,
                "output(diff)");
  CHECK_REFUSED(submit(whole().with_input("rigth", right)), invalid_argument,
                "Did you mean 'right'?");
  CHECK_REFUSED(submit(whole().with_input("", right)), invalid_argument, "needs the name");
  CHECK_REFUSED(submit(whole().with_input("right", make_image({Format::gray8, 4, 5}, {0}))),
                invalid_argument, "input(right)");
  CHECK_REFUSED(submit(whole().with_output("diff", output)), invalid_argument, "overlap");
  CHECK_REFUSED(submit(whole().with_output("diff", right)), invalid_argument, "overlap");
  CHECK_REFUSED(filter.submit(left, left, whole()), invalid_argument, "cannot run in place");
  CHECK_REFUSED(filter.output_info("dif"), invalid_argument, "It has: diff.");
  CHECK_REFUSED(chain.with_input("left", info), invalid_argument, "no input(left)");
  CHECK_REFUSED(chain.with_input("right", {Format::gray8, 5, 4}).output_info(info), invalid_chain,
                "'r' is 5x4");
}

} // namespace rowflow::test
