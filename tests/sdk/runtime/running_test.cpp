// What a filter does with frames, on every back end.

#include "sdk/checks.hpp"
#include "support/padded_frame.hpp"

#include <future>
#include <limits>

namespace rowflow::test {
namespace {

/// Managed memory has cases of its own, because not every machine can run them.
constexpr Memory kKinds[] = {Memory::host, Memory::mapped, Memory::device};

/// What is wrong with a chain's result, with both frames stored in the same way.
std::string faults_of(const Device& device, const char* chain, const Image& input,
                      const Storage& storage, const Image& expected) {
  const PaddedFrame from(device, input, storage);
  const PaddedFrame to(device, input.info(), storage);
  Filter(device, Chain::parse(chain), input.info()).run(from.view(), to.view());
  return to.faults(expected);
}

std::vector<std::uint64_t> histogram_of(const Device& device, const Image& image) {
  const PaddedFrame frame(device, image, Storage::tight(image.info(), Memory::device));
  Statistics statistics;
  Filter(device, Chain::parse("histogram"), image.info()).run(frame.view(), statistics);
  return statistics.at("histogram").integers();
}

/// A frame of noise, a place for its result, and the right answers.
struct Job {
  Job(const Device& device, const std::string& chain, const ImageInfo& info, Memory from, Memory to,
      Random& random)
      : source(make_image(info, Content::mixed, random)),
        right(run_reference(chain, source, right_statistics)),
        input(device, source, Storage::aligned(info, from, random)),
        output(device, right.info(), Storage::aligned(right.info(), to, random)) {}

  Ticket submit(Filter& filter) const { return filter.submit(input.view(), output.view()); }

  [[nodiscard]] std::string faults(Ticket& ticket) const {
    Statistics statistics;
    ticket.wait(statistics);
    return output.faults(right) + differences(statistics, right_statistics);
  }

  Image source;
  Statistics right_statistics;
  Image right;
  PaddedFrame input;
  PaddedFrame output;
};

void check_copies(const Device& device, const std::vector<Memory>& sources,
                  const std::vector<Memory>& destinations) {
  Random random(1);
  for (const Format format : {Format::gray16, Format::i420, Format::yuy2, Format::rgb}) {
    for (const ImageInfo& info : {ImageInfo{format, 1, 1}, ImageInfo{format, 333, 17}}) {
      const Image image = make_image(info, Content::noise, random);
      for (const Memory from_kind : sources) {
        for (const Memory to_kind : destinations) {
          CAPTURE(to_string(format), info.width, to_string(from_kind), to_string(to_kind));
          const PaddedFrame from(device, image, Storage::any(info, from_kind, random));
          const PaddedFrame to(device, info, Storage::any(info, to_kind, random));
          copy(device, from.view(), to.view());
          CHECK(to.faults(image) == kNoFault);
        }
      }
    }
  }
}

} // namespace

ON_EVERY_BACKEND("padding is neither read nor written") {
  const ImageInfo info{Format::gray8, 5, 3};
  for (const Memory memory : kKinds) {
    CHECK(faults_of({device}, "sobel_right", make_image(info, {0, 10, 20, 30, 40}),
                    {memory, {{64, 0}}}, make_image(info, {40, 80, 80, 80, 40})) == kNoFault);
  }
}

ON_EVERY_BACKEND("each plane has its own pitch") {
  Random random(1);
  const Image image = make_image({Format::nv12, 1920, 20}, Content::mixed, random);
  for (const Memory memory : kKinds) {
    CHECK(faults_of({device}, "blur", image, {memory, {{2048, 0}, {2304, 0}}},
                    run_reference("blur", image)) == kNoFault);
  }
}

ON_EVERY_BACKEND("a flat frame in a buffer of exactly its size stays flat") {
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 2}, {1, 9}, {33, 17}}) {
    const Image flat = make_image({Format::gray8, width, height}, {77});
    for (const char* chain : {"blur", "blur(border=reflect)", "box(15, border=reflect)"}) {
      CAPTURE(chain, width, height);
      CHECK(faults_of({device}, chain, flat, Storage::exact(flat.info(), Memory::device), flat) ==
            kNoFault);
    }
  }
}

ON_EVERY_BACKEND("a window in place is refused and the frame is kept") {
  const ImageInfo info{Format::gray8, 1024, 1024};
  Image dots = make_image(info, {0});
  Image patches = make_image(info, {0});
  for (int y = 0; y < info.height; ++y) {
    for (int x = 0; x < info.width; ++x) {
      const int distance = std::max(std::abs(x % 5 - 2), std::abs(y % 5 - 2));
      dots.view().planes[0].row(y)[x] = distance == 0 ? 90 : 0;
      patches.view().planes[0].row(y)[x] = distance <= 1 ? 10 : 0;
    }
  }
  const Storage storage = Storage::tight(info, Memory::mapped);
  const PaddedFrame frame(device, dots, storage);
  Filter filter(device, Chain::parse("box(3)"), info);
  CHECK_REFUSED(filter.run(frame.view(), frame.view()), invalid_argument, "cannot run in place");
  CHECK(frame.faults(dots) == kNoFault);
  CHECK(faults_of({device}, "box(3)", dots, storage, patches) == kNoFault);
}

ON_EVERY_BACKEND("a gradient saturates and does not wrap") {
  const ImageInfo info{Format::gray8, 6, 3};
  CHECK(faults_of({device}, "sobel", make_image(info, {0, 0, 64, 64, 0, 0}),
                  Storage::tight(info, Memory::device),
                  make_image(info, {0, 255, 255, 255, 255, 0})) == kNoFault);
}

ON_EVERY_BACKEND("a histogram has its last bin and counts past 24 bits") {
  std::vector<std::uint64_t> expected(256);
  expected[0] = 1;
  expected[254] = 1;
  expected[255] = 2;
  CHECK(histogram_of(device, make_image({Format::gray8, 4, 1}, {0, 254, 255, 255})) == expected);

  expected.assign(256, 0);
  expected[200] = 16785409;
  CHECK(histogram_of(device, make_image({Format::gray8, 4097, 4097}, {200})) == expected);
}

ON_EVERY_BACKEND("floats that are not numbers are neither counted nor above a level") {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  const ImageInfo info{Format::grayf32, 5, 1};
  const Image image = make_image(info, {nan, infinity, -infinity, 0, 1});
  std::vector<std::uint64_t> expected(256);
  expected.front() = expected.back() = 1;
  CHECK(histogram_of(device, image) == expected);
  CHECK(faults_of({device}, "threshold(0.5)", image, Storage::tight(info, Memory::device),
                  make_image(info, {0, 1, 0, 0, 1})) == kNoFault);
}

ON_EVERY_BACKEND("filters on several threads share nothing") {
  const ImageInfo info{Format::gray8, 64, 48};
  const Storage storage = Storage::tight(info, Memory::mapped);
  const Image flat = make_image(info, {100});
  const auto steady = [&](const char* chain, double level) {
    const Image right = make_image(info, {level});
    const PaddedFrame input(device, flat, storage);
    Filter filter(device, Chain::parse(chain), info);
    std::string faults;
    for (int frame = 0; frame < 100 && faults.empty(); ++frame) {
      const PaddedFrame output(device, info, storage);
      filter.run(input.view(), output.view());
      faults = output.faults(right);
    }
    return faults;
  };
  const auto starting_and_stopping = [&] {
    std::string faults;
    for (int start = 0; start < 20 && faults.empty(); ++start) {
      faults = faults_of({device}, "blur | gain(0.5)", flat, storage, make_image(info, {50}));
    }
    return faults;
  };
  auto first = std::async(std::launch::async, steady, "blur | gain(1)", 100);
  auto second = std::async(std::launch::async, steady, "blur | gain(2)", 200);
  auto third = std::async(std::launch::async, starting_and_stopping);
  CHECK(first.get() == kNoFault);
  CHECK(second.get() == kNoFault);
  CHECK(third.get() == kNoFault);
}

ON_EVERY_BACKEND("a filter is made and run and destroyed on three threads") {
  const auto on_new_thread = [](auto work) { return std::async(std::launch::async, work).get(); };
  const std::string chain = "blur | histogram";
  const ImageInfo info{Format::nv12, 300, 225};
  Random random(1);
  for (const Memory memory : kKinds) {
    auto job = std::make_unique<Job>(device, chain, info, memory, memory, random);
    auto filter =
        on_new_thread([&] { return std::make_unique<Filter>(device, Chain::parse(chain), info); });
    Ticket ticket = on_new_thread([&] { return job->submit(*filter); });
    CHECK(on_new_thread([&] { return job->faults(ticket); }) == kNoFault);
    on_new_thread([&] {
      filter.reset();
      job.reset();
    });
  }
}

ON_EVERY_BACKEND("frames in flight keep their own images and statistics") {
  const ImageInfo info{Format::nv12, 480, 270};
  Random random(1);
  for (const char* chain : {"blur | histogram | sobel",
                            "histogram | box(9) | crop(2, 2, 400, 200) | histogram(name=last)"}) {
    Filter filter(device, Chain::parse(chain), info);
    // The second round reuses what the first left.
    for (int round = 0; round < 2; ++round) {
      std::vector<Job> jobs;
      for (const Memory from : kKinds) {
        for (const Memory to : kKinds) {
          jobs.emplace_back(device, chain, info, from, to, random);
        }
      }
      std::vector<Ticket> tickets;
      tickets.reserve(jobs.size());
      for (const Job& job : jobs) {
        tickets.push_back(job.submit(filter));
      }
      for (std::size_t i = jobs.size(); i-- > 0;) {
        CAPTURE(chain, round, i);
        CHECK(jobs[i].faults(tickets[i]) == kNoFault);
        CHECK(tickets[i].ready());
      }
      CHECK(jobs.back().faults(tickets.back()) == kNoFault);
    }
  }
}

ON_EVERY_BACKEND("a frame is finished when its ticket is dropped") {
  const std::string chain = "blur | histogram";
  const ImageInfo info{Format::nv12, 300, 225};
  Random random(1);
  Filter filter(device, Chain::parse(chain), info);
  for (const Memory from : kKinds) {
    for (const Memory to : kKinds) {
      CAPTURE(to_string(from), to_string(to));
      const Job dropped(device, chain, info, from, to, random);
      const Job kept(device, chain, info, from, to, random);
      dropped.submit(filter);
      Ticket ticket = kept.submit(filter);
      filter.reset();
      CHECK(dropped.output.faults(dropped.right) == kNoFault);
      CHECK(kept.faults(ticket) == kNoFault);
    }
  }
}

ON_EVERY_BACKEND("a ticket outlives its filter and a filter its device") {
  const std::string chain = "blur | histogram";
  const ImageInfo info{Format::nv12, 300, 225};
  Random random(1);
  for (const Memory memory : kKinds) {
    const Job job(device, chain, info, memory, memory, random);
    std::optional<Filter> filter;
    filter.emplace(Device::open(device.backend()), Chain::parse(chain), info);
    Ticket ticket = job.submit(*filter);
    filter.reset();
    CHECK(job.faults(ticket) == kNoFault);
  }
}

ON_EVERY_BACKEND("frames in host memory keep the order in which they were submitted") {
  const ImageInfo info{Format::gray8, 640, 480};
  Filter filter(device, Chain::parse("add(1)"), info);
  Image a = make_image(info, Samples{10});
  Image b = make_image(info, Samples{20});
  Image c = make_image(info, Samples{99});
  const auto holds = [&](const Image& image, double value) {
    return differences(image, make_image(info, Samples{value})).empty();
  };
  SECTION("a frame reads what the one before it wrote") {
    const Ticket first = filter.submit(a, b);
    filter.submit(b, c).wait();
    CHECK(holds(c, 12));
  }
  SECTION("an older frame never overwrites a newer") {
    {
      const Ticket first = filter.submit(a, c);
      filter.submit(b, c).wait();
    }
    CHECK(holds(c, 21));
  }
  SECTION("reset delivers every frame") {
    const Ticket ticket = filter.submit(a, c);
    filter.reset();
    CHECK(holds(c, 11));
  }
  SECTION("a frame that is ready has been delivered") {
    const Ticket ticket = filter.submit(a, c);
    while (!ticket.ready()) {
    }
    CHECK(holds(c, 11));
  }
}

ON_EVERY_BACKEND("a level changes for later frames only and with no compile") {
  const ImageInfo info{Format::gray8, 480, 270};
  const auto chain = [](int step) {
    return "gain(" + std::to_string(1 + step % 2) + ", " + std::to_string(-10 * step) +
           ") | histogram | sobel | threshold(" + std::to_string(51 * step - 1) + ") | add(" +
           std::to_string(step) + ")";
  };
  Random random(1);
  Filter filter(device, Chain::parse(chain(1)), info);
  const int compiles = filter.compiles();
  std::vector<Job> jobs;
  jobs.reserve(6);
  for (int step = 0; step < 6; ++step) {
    jobs.emplace_back(device, chain(step), info, Memory::mapped, Memory::device, random);
  }
  std::vector<Ticket> tickets;
  for (int step = 0; step < 6; ++step) {
    filter.set("gain", "factor", 1 + step % 2);
    filter.set(0, "offset", -10 * step);
    filter.set("Threshold", "LEVEL", 51 * step - 1);
    filter.set(4, "value", step);
    CHECK(filter.chain().to_string() == Chain::parse(chain(step)).to_string());
    tickets.push_back(jobs[step].submit(filter));
  }
  for (int step = 0; step < 6; ++step) {
    CAPTURE(step);
    CHECK(jobs[step].faults(tickets[step]) == kNoFault);
  }
  CHECK(filter.compiles() == compiles);
  CHECK(Filter(device, filter.chain(), info).compiles() == 0);
}

ON_EVERY_BACKEND("a run reports its copies and launches") {
  const bool is_gpu = device.backend() == Backend::cuda;
  Random random(1);
  for (const auto& [text, passes] :
       {std::pair{"blur | sobel | threshold(40)", 1U}, {"box(17) | box(19)", 2U}}) {
    for (const Format format : {Format::gray8, Format::nv12}) {
      const ImageInfo info{format, 64, 48};
      Filter filter(device, Chain::parse(text), info);
      for (const Memory from : kKinds) {
        for (const Memory to : kKinds) {
          CAPTURE(text, to_string(format), to_string(from), to_string(to));
          const Job job(device, text, info, from, to, random);
          const RunReport report = filter.run(job.input.view(), job.output.view());
          const unsigned on_host = (from == Memory::host ? 1 : 0) + (to == Memory::host ? 1 : 0);
          CHECK(report.copies == (is_gpu ? on_host : 0));
          CHECK(report.launches == (is_gpu ? passes : 0));
        }
      }
    }
  }
}

ON_EVERY_BACKEND("a region is an image of its own") {
  Random random(1);
  const Image image = make_image({Format::nv12, 70, 30}, Content::noise, random);
  const Rect left{2, 4, 30, 20};
  const Rect right{32, 4, 30, 20};
  Image expected = run_reference("copy", image);
  copy(reference_device(), run_reference("crop(2, 4, 30, 20) | blur", image),
       region(expected.view(), right));
  for (const Memory memory : kKinds) {
    CAPTURE(to_string(memory));
    const PaddedFrame frame(device, image, Storage::tight(image.info(), memory));
    Filter(device, Chain::parse("blur"), {Format::nv12, 30, 20})
        .run(region(frame.view(), left), region(frame.view(), right));
    CHECK(frame.faults(expected) == kNoFault);
  }
}

ON_EVERY_BACKEND("pixels are copied between all kinds of memory") {
  const std::vector kinds(std::begin(kKinds), std::end(kKinds));
  check_copies(device, kinds, kinds);
}

TEST_CASE("cuda: pixels are copied to and from managed memory", "[gpu][managed]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const std::vector kinds{Memory::host, Memory::mapped, Memory::managed, Memory::device};
    check_copies(*gpu, {Memory::managed}, kinds);
    check_copies(*gpu, kinds, {Memory::managed});
  }
}

} // namespace rowflow::test
