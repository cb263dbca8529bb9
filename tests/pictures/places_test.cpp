// Where things land: thin objects, chroma, letterboxes, pixel shapes and fields.

#include "operators/operator.hpp"
#include "pictures/scenes.hpp"
#include "support/resources.hpp"

#include <set>

namespace rowflow::test {
namespace {

/// Chroma that grows by 1 with each pixel across, from 40 at the first, sampled where `siting`
/// says.
Image chroma_slope(int width, ChromaSiting siting) {
  ImageInfo info{Format::p010, width, 8};
  info.siting = siting;
  Samples samples(std::size_t{8} * width, 30000);
  for (int i = 0; i < 4 * (width + width % 2); ++i) {
    const int column = i % (width + width % 2) / 2 * 2;
    samples.push_back(256 * (40 + column + siting.x));
  }
  return make_image(info, samples);
}

/// How far, in pixels of the output, its chroma lies from where its tag says. `source` gives the
/// input's column for one of the output's, and `scale` is output pixels to an input pixel.
double misplacement(const Image& output, const std::function<double(double)>& source,
                    double scale) {
  const ImageInfo& info = output.info();
  const Samples samples = samples_of(output);
  const int margin = 2 + static_cast<int>(scale);
  double most = 0;
  for (int i = margin; i < info.width / 2 - margin; ++i) {
    const double seen = samples[std::size_t{1} * info.width * info.height + 2 * i] / 256 - 40;
    most = std::max(most, std::abs(seen - source(2 * i + info.siting.x)) * scale);
  }
  return most;
}

Image two_fields(Format format, int height = 64) {
  const bool is_yuv = detail::is_yuv({format});
  ImageInfo info{format, 96, height};
  info.fields = FieldOrder::top_first;
  info.range = ColorRange::full;
  Samples samples;
  for (int plane = 0; plane < plane_count(format); ++plane) {
    for (int y = 0; y < plane_height(info, plane); ++y) {
      const double chroma = y % 2 == 0 ? 110 : 140;
      samples.insert(samples.end(), row_bytes(info, plane),
                     is_yuv && plane > 0 ? chroma
                     : y % 2 == 0        ? 200
                                         : 40);
    }
  }
  return make_image(info, samples);
}

/// Whether each row is flat, and like the row two above it.
bool alternates(const ConstImageView& image) {
  for (int plane = 0; plane < plane_count(image.info.format); ++plane) {
    const std::size_t bytes = row_bytes(image.info, plane);
    const auto& rows = image.planes.at(plane);
    for (int y = 2; y < plane_height(image.info, plane); ++y) {
      if (!std::equal(rows.row(y), rows.row(y) + bytes, rows.row(y - 2))) {
        return false;
      }
    }
  }
  return true;
}

} // namespace

TEST_CASE("a large shrink misses no thin bar, but a letterbox stays linear") {
  for (const int left : {600, 601, 603, 605}) {
    const Image bar = drawn(
        1920, 12, [&](int x, int /*y*/) { return x >= left && x < left + 2 ? kRed : kBlack; });
    const Samples small = samples_of(run_reference("resize(320, 2)", bar));
    CHECK(*std::max_element(small.begin(), small.end()) >= 42);
  }
  Random random(1);
  const Image noise = make_image({Format::nv12, 96, 48}, Content::noise, random);
  const auto same = [&](const char* a, const char* b) {
    return samples_of(run_reference(a, noise)) == samples_of(run_reference(b, noise));
  };
  CHECK(same("resize(48, 30)", "resize(48, 30, linear)"));
  CHECK(same("resize(46, 30)", "resize(46, 30, area)"));
  CHECK(same("resize(16, 16, fit=letterbox)", "resize(16, 16, linear, letterbox)"));
}

TEST_CASE("chroma lies where the result's tag says") {
  for (const float x : {0.0F, 0.5F}) {
    for (const int width : {96, 97}) {
      CAPTURE(x, width);
      const Image slope = chroma_slope(width, {x, 0.5F});
      for (const char* method : {"linear", "area"}) {
        for (const int to : {4 * width, 131, 48, 25}) {
          CAPTURE(method, to);
          const double scale = 1.0 * to / width;
          const Image resized =
              run_reference(detail::concat("resize(", to, ", 8, ", method, ')'), slope);
          // An area that enlarges is flat within each of the input's samples.
          const double steps = method == std::string_view("area") && scale > 1 ? scale : 0;
          CHECK(misplacement(
                    resized, [&](double at) { return (at + 0.5) / scale - 0.5; }, scale) <=
                0.2 + steps);
        }
      }
      CHECK(misplacement(
                run_reference("flip(horizontal)", slope), [&](double at) { return width - 1 - at; },
                1) == 0);
      CHECK(misplacement(
                run_reference("crop(7, 0, 60, 8)", slope), [](double at) { return at + 7; }, 1) ==
            0);
      CHECK(misplacement(
                run_reference("rotate(90) | rotate(90)", slope),
                [&](double at) { return width - 1 - at; }, 1) == 0);
      CHECK(
          misplacement(
              run_reference(detail::concat("flip(horizontal) | resize(", 4 * width, ", 8)"), slope),
              [&](double at) { return width - 1 - ((at + 0.5) / 4 - 0.5); }, 4) <= 0.2);
      const Chain mirror = Chain::parse("remap(map)", [&](const std::string& /*name*/) {
        return map_file(width, 8, [&](int column, int row) {
          return std::array{1.0F * (width - 1 - column), 1.0F * row};
        });
      });
      Image mapped(reference_device(), mirror.output_info(slope.info()));
      Filter(reference_device(), mirror, slope.info()).run(slope, mapped);
      CHECK(misplacement(
                mapped, [&](double at) { return width - 1 - at; }, 1) <= 0.1);
    }
  }
}

TEST_CASE("chroma is moved to a site that is named, and to its own pixels before it is repeated") {
  const Image moved =
      run_reference("flip(horizontal) | convert(p010, site=left)", chroma_slope(64, {0, 0.5F}));
  CHECK(moved.info().siting.x == 0);
  CHECK(misplacement(
            moved, [](double x) { return 63 - x; }, 1) < 0.01);

  const Image full = run_reference("flip(horizontal) | convert(y444)", chroma_slope(63, {}));
  const Samples samples = samples_of(full);
  for (int x = 4; x < 58; x += 2) {
    // Two pixels share a value, which is that of their middle, rounded.
    CHECK(std::abs(samples[63 * 8 + x] - (40 + 62 - (x + 0.5))) <= 0.5);
  }
}

TEST_CASE("a conversion says where the chroma that it makes lies") {
  ImageInfo info{Format::yuy2, 8, 8};
  info.siting = {0, 0};
  const ChromaSiting kept = Chain::parse("convert(nv12)").output_info(info).siting;
  CHECK((kept.x == 0 && kept.y == 0.5F));
  const ChromaSiting averaged =
      Chain::parse("convert(rgb) | convert(nv12)").output_info(info).siting;
  CHECK((averaged.x == 0.5F && averaged.y == 0.5F));
}

TEST_CASE("a letterbox lies in the same rows in every format, and tints no padding") {
  const Image red = flat_nv12(kRed, 192, 108);
  const Image boxed = run_reference("resize(416, 416, fit=letterbox, fill=114)", red);
  const Samples luma = luma_of(boxed);
  for (const int y : {90, 91, 324, 325}) {
    CHECK(luma[416 * y] == (y == 90 || y == 325 ? 114 : 81));
  }
  CHECK(distance(shown_at(boxed, 9, 90), Rgb{114, 114, 114}) <= 1);
  CHECK(distance(shown_at(boxed, 9, 325), Rgb{114, 114, 114}) <= 1);
  CHECK(distance(shown_at(boxed, 9, 92), kRed) <= 1);
  Statistics statistics;
  run_reference("resize(416, 416, fit=letterbox)", red, statistics);
  CHECK(statistics.at("letterbox").value("offset_y") == 91);
}

TEST_CASE("a crop may start between two samples of chroma") {
  Random random(1);
  const Image frame = make_image({Format::nv12, 64, 36}, Content::noise, random);
  CHECK(luma_of(run_reference("crop(15, 3, 22, 22)", frame)) ==
        samples_of(run_reference("gray | crop(15, 3, 22, 22)", frame)));
  CHECK(Chain::parse("resize(455, 256) | crop(115, 16, 224, 224) | tensor")
            .tensor_info({Format::nv12, 1920, 1080})
            ->width == 224);
}

TEST_CASE("a letterbox keeps the shape that a screen shows, in square pixels") {
  // 720x576 at 64:45 is 16:9.
  const Image pal = make_image({Format::gray8, 720, 576}, {200});
  Statistics statistics;
  const Image boxed = run_reference("resize(320, 320, fit=letterbox)",
                                    tagged(pal,
                                           [](ImageInfo& info) {
                                             info.aspect = {64, 45};
                                           }),
                                    statistics);
  CHECK(statistics.at("letterbox").value("offset_x") == 0);
  CHECK(statistics.at("letterbox").value("offset_y") == 70);
  CHECK(boxed.info().aspect.width == boxed.info().aspect.height);
}

TEST_CASE("each operator keeps the fields of an interlaced frame apart, or names deinterlace") {
  std::set<std::string> refused;
  for (const Format format : {Format::nv12, Format::rgb, Format::gray8}) {
    const Image frame = two_fields(format);
    std::vector<std::string> chains{"resize(64, 32)",
                                    "resize(20, 150)",
                                    "resize(9, 7)",
                                    "flip(vertical)",
                                    "rotate(180)",
                                    "crop(3, 8, 40, 40)",
                                    "convert(i420)",
                                    "convert(yuy2)",
                                    "gaussian(31, border=reflect)",
                                    "pixelate(16, all)",
                                    "undistort(" + sample_file("camera.yaml") +
                                        ", made_for=frame)"};
    for (const detail::Operator& op : detail::operator_table()) {
      if (op.example.find('.') == std::string_view::npos && op.name != "crop" &&
          op.name != "resize" && op.name != "pixelate" && op.name != "input" &&
          op.name != "output" && op.name != "zone") {
        chains.emplace_back(op.example);
      }
    }
    for (const std::string& chain : chains) {
      CAPTURE(to_string(format), chain);
      try {
        if (!Chain::parse(chain).output_format(format)) {
          continue;
        }
        const Image result = run_reference(chain, frame);
        CHECK(result.info().fields == FieldOrder::top_first);
        CHECK((alternates(result) || chain.rfind("clahe", 0) == 0));
        // Its first row has what the top field alone would give.
        ConstImageView top = frame;
        top.info.fields = FieldOrder::progressive;
        for (auto& plane : top.planes) {
          plane.pitch *= 2;
        }
        top.info.height /= 2;
        const Chain parsed = Chain::parse(chain);
        // Both fields share one histogram.
        if (!parsed.has("crop") && !parsed.has("equalize") && !parsed.has("otsu") &&
            !parsed.has("clahe")) {
          CHECK(samples_of(result).front() == samples_of(run_reference(chain, top)).front());
        }
      } catch (const Error& error) {
        CHECK_THAT(error.what(), mentions("deinterlace"));
        refused.insert(chain.substr(0, chain.find('(')));
      }
    }
  }
  CHECK(refused ==
        std::set<std::string>{"canny", "debayer", "focus", "rotate", "transpose", "undistort"});
}

TEST_CASE("a window on an interlaced frame gives what it gives on each field") {
  Random random(1);
  const Image frame = make_image({Format::i420, 40, 36}, Content::noise, random);
  const auto field_of = [](ConstImageView view, int field) {
    for (auto& plane : view.planes) {
      plane = {plane.data + field * plane.pitch, 2 * plane.pitch};
    }
    view.info.height /= 2;
    view.info.fields = FieldOrder::progressive;
    return view;
  };
  for (const char* chain :
       {"gaussian(9, border=reflect)", "median | sharpen", "open(7)", "convert(rgb)"}) {
    const Image both = run_reference(
        chain, tagged(frame, [](ImageInfo& info) { info.fields = FieldOrder::bottom_first; }));
    for (const int field : {0, 1}) {
      CAPTURE(chain, field);
      CHECK(
          differences(field_of(both, field), run_reference(chain, field_of(frame, field))).empty());
    }
  }
}

TEST_CASE("the rows of a still interlaced picture stay in order through a resize and a flip") {
  ImageInfo info{Format::gray16, 1, 64};
  info.fields = FieldOrder::top_first;
  Samples slope(64);
  std::generate(slope.begin(), slope.end(), [row = 0]() mutable { return 1000 * row++; });
  for (const int height : {160, 40, 16}) {
    const Samples rows =
        filtered(reference_device(), detail::concat("resize(1, ", height, ')'), info, slope);
    for (int y = 6; y < height - 6; ++y) {
      CHECK(std::abs(rows[y] - 1000 * ((y + 0.5) * 64 / height - 0.5)) <= 1);
    }
  }
  const Samples flipped = filtered(reference_device(), "flip(vertical)", info, slope);
  CHECK(Samples(flipped.begin(), flipped.begin() + 3) == Samples{62000, 61000, 60000});
  // What hides a row must follow it.
  const Rect moved =
      RegionMap(Chain::parse("flip(vertical)"), info).to_output({0, 10, 1, 5}).value();
  CHECK((moved.y <= 48 && moved.y + moved.height >= 53));
  CHECK_THROWS_WITH(RowStream(reference_device(), Chain::parse("blur"), info),
                    mentions("deinterlace"));
}

} // namespace rowflow::test
