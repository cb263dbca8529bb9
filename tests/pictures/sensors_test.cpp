// Raw samples, holes and floats that are not finite, on each back end.

#include "pictures/scenes.hpp"
#include "support/comparison_case.hpp"
#include "support/resources.hpp"

#include <limits>

namespace rowflow::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// One row, by the standards' own words.
Bytes packed_row(Packing packing, std::vector<int> samples) {
  const int bits =
      packing == Packing::mipi10 || packing == Packing::lsb10 || packing == Packing::gige10 ? 10
                                                                                            : 12;
  const int rest = bits - 8;
  const auto low = [rest](int sample) { return sample & ((1 << rest) - 1); };
  Bytes bytes;
  if (packing == Packing::lsb10 || packing == Packing::lsb12) {
    bytes.resize((samples.size() * bits + 7) / 8);
    for (std::size_t bit = 0; bit < samples.size() * bits; ++bit) {
      bytes[bit / 8] |= (samples[bit / bits] >> bit % bits & 1) << bit % 8;
    }
    return bytes;
  }
  const std::size_t group = packing == Packing::mipi10 ? 4 : 2;
  samples.resize(detail::round_up(samples.size(), group));
  for (std::size_t first = 0; first < samples.size(); first += group) {
    int lows = 0;
    for (std::size_t i = 0; i < group; ++i) {
      bytes.push_back(samples[first + i] >> rest);
      lows |= low(samples[first + i]) << i * 8 / group;
    }
    bytes.insert(packing >= Packing::gige10 ? bytes.end() - 1 : bytes.end(), lows);
  }
  return bytes;
}

Samples streamed(const Device& device, const Chain& chain, const ConstImageView& input) {
  RowStream stream(device, chain, input.info);
  const ImageView slots = stream.acquire(input.info.height);
  copy(device, input, slots);
  stream.commit(input.info.height);
  stream.flush();
  Samples samples;
  while (samples.size() < std::size_t{1} * input.info.width * input.info.height) {
    const Samples more = samples_of(stream.take().view);
    samples.insert(samples.end(), more.begin(), more.end());
  }
  return samples;
}

Statistics statistics_of(const std::string& chain, const ImageInfo& info, const Samples& samples) {
  Statistics statistics;
  run_reference(chain, make_image(info, samples), statistics);
  return statistics;
}

} // namespace

COMPARISON_CASE("packed rows with no padding, in frames and in streams") {
  Random random(1);
  for (const Packing packing : {Packing::mipi10, Packing::mipi12, Packing::lsb10, Packing::lsb12,
                                Packing::gige10, Packing::gige12}) {
    const Chain chain = Chain::parse(detail::concat("unpack(", to_string(packing), ')'));
    for (const int width : {1, 6, 259, 544}) {
      const ImageInfo info = chain.input_info({Format::gray16, width, 5});
      Samples right;
      Bytes bytes;
      for (int y = 0; y < info.height; ++y) {
        std::vector<int> row(width);
        std::generate(row.begin(), row.end(),
                      [&] { return random.between(0, (1 << chain.output_info(info).bits) - 1); });
        right.insert(right.end(), row.begin(), row.end());
        const Bytes packed = packed_row(packing, row);
        REQUIRE(packed.size() == row_bytes(info));
        bytes.insert(bytes.end(), packed.begin(), packed.end());
      }
      const ConstImageView input{info, Memory::host, {{{bytes.data(), row_bytes(info)}}}};
      CAPTURE(to_string(packing), width);
      CHECK(filtered(reference_device(), chain, input) == right);
      CHECK(streamed(reference_device(), chain, input) == right);
      for (const Device& device : devices) {
        CHECK(filtered(device, chain, input) == right);
        CHECK(filtered(device, Chain::parse("copy"), input) == right);
        CHECK(streamed(device, chain, input) == right);
      }
    }
  }
}

TEST_CASE("unpack comes first, and reads the bytes that V4L2's manual draws") {
  const Bytes bytes{0x12, 0x34, 0x56, 0x78, 0b11'10'01'00};
  const ConstImageView input{{Format::gray16, 4, 1}, Memory::host, {{{bytes.data(), 5}}}};
  CHECK(filtered(reference_device(), Chain::parse("unpack(mipi10)"), input) ==
        Samples{0x48, 0xd1, 0x15a, 0x1e3});
  CHECK_THROWS_WITH(Chain::parse("blur | unpack(mipi10)").output_info(input.info),
                    mentions("must come first"));
  CHECK_THROWS_WITH(Chain::parse("unpack(mipi10)").output_info({Format::gray8, 5, 1}),
                    mentions("gray16"));
}

COMPARISON_CASE("a sample beyond its bits is an error that names shift") {
  Devices all = devices;
  all.emplace_back(reference_device());
  for (const Device& device : all) {
    for (const int width : {544, 77}) {
      const ImageInfo info{Format::gray16, width, 9};
      Filter filter(device, Chain::parse("debayer(rggb, bits=10) | white_balance(auto) | measure"),
                    info);
      Image output(device, filter.output_info());
      Samples samples(std::size_t{9} * width, 1023);
      CHECK_NOTHROW(filter.run(make_image(info, samples), output));
      for (const std::size_t place : {std::size_t{0}, samples.size() / 2, samples.size() - 1}) {
        samples[place] = 1024;
        CHECK_THROWS_WITH(filter.run(make_image(info, samples), output), mentions("shift=6"));
        samples[place] = 0;
        CHECK_NOTHROW(filter.run(make_image(info, samples), output));
      }
    }
    CHECK(filtered(device, "debayer(rggb, bits=10, shift=6)", {Format::gray16, 4, 4}, {300 << 6})
              .front() == 19218);
    CHECK(filtered(device, "gain(4) | debayer(rggb, bits=10)", {Format::gray16, 4, 4}, {300})
              .front() == 65535);
    CHECK(filtered(device, "gain(0.25) | debayer(rggb, bits=10)", {Format::gray16, 4, 4}, {4092})
              .front() == 65535);
    for (const std::string first : {"gain(1.1)", "add(-64) | measure | flip(vertical)"}) {
      CHECK_THROWS_WITH(
          filtered(device, first + " | debayer(rggb, bits=10)", {Format::gray16, 4, 4}, {300 << 6}),
          mentions("shift=6"));
    }
    CHECK_THROWS_WITH(
        filtered(device, "debayer(rggb, bits=6)", {Format::gray8, 2, 2}, {1, 1, 1, 64}),
        mentions("shift=2"));
  }
}

TEST_CASE("what mixes a mosaic's colours is refused before debayer") {
  for (const std::string first :
       {"median", "blur | gain(2)", "resize(8, 8)", "close", "pixelate(4, all)"}) {
    CHECK_THROWS_WITH(Chain::parse(first + " | debayer(rggb)").output_info({Format::gray8, 16, 16}),
                      mentions("Put debayer first"));
  }
}

COMPARISON_CASE("an average that is no longer finite starts afresh") {
  Devices all = devices;
  all.emplace_back(reference_device());
  const ImageInfo info{Format::grayf32, 300, 2};
  for (const Device& device : all) {
    for (const double bad :
         {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
      Filter filter(device, Chain::parse("motion(0.5)"), info);
      Image output(device, info);
      for (const double sample : {0.25, bad, 0.5, 0.75}) {
        filter.run(make_image(info, {sample}), output);
      }
      CHECK(samples_of(output) == Samples(600, 0.25));
    }
  }
}

TEST_CASE("statistics leave holes out") {
  for (const Format format : {Format::gray8, Format::gray16, Format::grayf32}) {
    for (const double hole : {0, 9}) {
      CAPTURE(to_string(format), hole);
      const Statistics statistics = statistics_of(
          detail::concat("holes(", hole, ") | measure | histogram(2, 0, 10) | profile(rows)"),
          {format, 3, 2}, {2, hole, 4, hole, 6, hole});
      CHECK(distance(statistics.at("measure").values(),
                     Samples{2, 6, 12, 4, std::sqrt(8.0 / 3), 3}) < 1e-9);
      CHECK(statistics.at("histogram").values() == Samples{2, 1});
      CHECK(statistics.at("profile").values() == Samples{6, 6});
    }
  }
  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK(statistics_of("holes | measure", {Format::grayf32, 3, 1}, {nan, 2, 0})
            .at("measure")
            .value("mean") == 2);
  CHECK(std::isnan(
      statistics_of("holes | measure", {Format::gray8, 2, 1}, {0}).at("measure").value("mean")));
  CHECK(statistics_of("holes | gain(2, 5) | measure", {Format::gray8, 2, 1}, {0, 10})
            .at("measure")
            .value("min") == 25);
}

TEST_CASE("medians, resizes and maps invent no depth from holes") {
  const auto of = [](const std::string& chain, int width, const Samples& samples) {
    return filtered(reference_device(), "holes | " + chain,
                    {Format::gray16, width, static_cast<int>(samples.size()) / width}, samples);
  };
  CHECK(of("median", 3, {0, 0, 0, 0, 0, 2400, 2000, 2100, 0})[4] == 2100);
  CHECK(of("median", 3, {0, 0, 0, 0, 0, 0, 2000, 2100, 0})[4] == 2000);
  CHECK(of("median", 3, {0, 0, 0, 0, 0, 0, 0, 0, 2000})[0] == 0);
  CHECK(of("resize(3, 1)", 6, {2000, 0, 0, 0, 2000, 2400}) == Samples{2000, 0, 2200});
  CHECK(of("resize(1, 1)", 6, {2000, 0, 0, 0, 2000, 2600}) == Samples{2200});
  CHECK(of("resize(4, 1)", 2, {2000, 0}) == Samples{2000, 2000, 2000, 0});
  CHECK(of("resize(1, 3, fit=letterbox, fill=99)", 1, {2000}) == Samples{0, 2000, 0});

  Samples depths(std::size_t{64} * 48);
  Random random(1);
  std::generate(depths.begin(), depths.end(),
                [&] { return random.one_in(4) ? 0 : random.between(2000, 2400); });
  for (const std::string& chain :
       {std::string("resize(23, 17)"), std::string("resize(100, 70)"), std::string("median(5)"),
        "undistort(" + sample_file("camera.yaml") + ", made_for=frame)"}) {
    const Samples result = of(chain, 64, depths);
    CHECK(std::all_of(result.begin(), result.end(),
                      [](double depth) { return depth == 0 || (depth >= 2000 && depth <= 2400); }));
  }
}

TEST_CASE("tone curves keep 0 for holes alone, and a palette shows them black") {
  const ImageInfo info{Format::gray16, 4, 1};
  CHECK(filtered(reference_device(), "holes(65535) | autolevel(0, 100)", info,
                 {65535, 2000, 2200, 2400}) == Samples{0, 1, 128, 255});
  CHECK(filtered(reference_device(), "holes | equalize", info, {0, 2000, 2200, 2400}) ==
        Samples{0, 1, 32768, 65535});
  const Samples colours =
      filtered(reference_device(), "holes | autolevel(0, 100) | palette(viridis)", info,
               {0, 2000, 2200, 2400});
  CHECK(Samples(colours.begin(), colours.begin() + 3) == Samples{0, 0, 0});
  CHECK(colours[5] > 50);
}

COMPARISON_CASE("a hole follows the parameter of a stage that moves it") {
  const ImageInfo info{Format::gray16, 4, 1};
  for (const Device& device : devices) {
    Filter filter(device, Chain::parse("holes | add(5) | histogram(1) | resize(2, 1)"), info);
    Image output(device, filter.output_info());
    Statistics statistics;
    filter.set("add", "value", 70);
    filter.run(make_image(info, {0, 100, 0, 0}), output, statistics);
    CHECK(samples_of(output) == Samples{170, 70});
    CHECK(statistics.at("histogram").values() == Samples{1});
  }
}

COMPARISON_CASE("a curve turns no reading into a hole") {
  Devices all = devices;
  all.emplace_back(reference_device());
  for (const Device& device : all) {
    CHECK(filtered(device, "holes | add(-2100)", {Format::gray16, 4, 1}, {0, 2000, 2100, 2400}) ==
          Samples{0, 1, 1, 300});
    CHECK(filtered(device, "holes | gamma(0.4)", {Format::gray8, 3, 1}, {0, 9, 255}) ==
          Samples{0, 1, 255});
    CHECK(filtered(device, "holes(255) | gain(2)", {Format::gray8, 3, 1}, {255, 200, 9}) ==
          Samples{255, 254, 18});
  }
}

TEST_CASE("holes are refused where they can mean nothing") {
  CHECK_THROWS_WITH(Chain::parse("holes").output_info({Format::rgb, 4, 4}),
                    mentions("Put gray first"));
  CHECK_THROWS_WITH(Chain::parse("holes(300)").output_info({Format::gray8, 4, 4}),
                    mentions("0 to 255"));
  CHECK_THROWS_WITH(Chain::parse("holes | focus").output_info({Format::gray8, 4, 4}),
                    mentions("before holes"));
}

} // namespace rowflow::test
