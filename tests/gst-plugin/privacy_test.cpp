// Whole pipelines between a detector and `pixelate`. Where a face went is found out from pixels
// alone: the same pipeline carries a picture that is white where the face was.

#include "boxes.hpp"
#include "each_backend.hpp"
#include "io/files.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cstdlib>

namespace rowflow::test {
namespace {

Picture white_in(const Rect& face, const ImageInfo& info) {
  Picture picture = flat(info, 0);
  for (int y = face.y; y < face.y + face.height; ++y) {
    std::fill_n(&picture.planes[0][y * info.width + face.x], face.width, 255);
  }
  return picture;
}

/// Plays one frame through `elements`, and then a `rowflow` with the `last` chain. The face's meta
/// is added at the element named `detector`.
Run carry(const Picture& picture, const Rect& face, const std::string& elements, Backend backend,
          const std::string& last) {
  Pipeline pipeline(test_source(picture.info, 1) + "identity name=camera drop-allocation=true ! " +
                    elements + " ! " + element_text(backend, last) + " ! fakesink");
  const Probe camera(pipeline.element("camera").get(), "sink",
                     [&](GstBuffer* buffer, const GstCaps*) { write_picture(picture, buffer); });
  const Probe detector(pipeline.element("detector").get(), "sink",
                       [&](GstBuffer* buffer, const GstCaps*) { add_boxes(buffer, {face}); });
  Run run;
  const Probe output(pipeline.filter().get(), "src", [&](GstBuffer* buffer, const GstCaps* caps) {
    run.outputs.push_back(read_picture(buffer, caps));
  });
  run.messages = pipeline.play();
  CAPTURE(run.messages.errors, run.messages.warnings);
  REQUIRE(run.outputs.size() == 1);
  return run;
}

/// Counts of the luma that comes out.
struct Exposure {
  int face = 0;       ///< Pixels that are mostly the face's.
  int face_shown = 0; ///< Those of them that are not hidden.
  int rest_shown = 0;
  std::size_t warnings = 0;
};

/// With the detector first, and `moves` before `pixelate` in the last element.
Exposure exposure_of(const ImageInfo& info, const Rect& face, const std::string& between,
                     Backend backend, const std::string& moves = "copy") {
  const std::string elements = "identity name=detector ! " + between;
  const auto luma = [&](const Picture& picture, const std::string& last) {
    return carry(picture, face, elements, backend, moves + " | " + last).outputs[0].planes[0];
  };
  // Not `copy`, with which a videocrop would find no reader of its crop meta.
  const std::vector<std::uint8_t> marks = luma(white_in(face, info), "add(0)");
  const std::vector<std::uint8_t> hidden = luma(noise(info), "pixelate(8, all)");
  const Run run = carry(noise(info), face, elements, backend, moves + " | pixelate(8)");

  Exposure exposure;
  exposure.warnings = run.messages.warnings.size();
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const bool is_face = marks[i] >= 128;
    exposure.face += is_face ? 1 : 0;
    (is_face ? exposure.face_shown : exposure.rest_shown) +=
        run.outputs[0].planes[0].at(i) != hidden.at(i) ? 1 : 0;
  }
  return exposure;
}

/// Draws stages and stock elements that fit the frame as it then is.
class Route {
public:
  Route(Random& random, const ImageInfo& input, std::string lens)
      : random_(random), frame_(input), lens_(std::move(lens)) {}

  std::string chain() {
    std::string text = stage();
    while (random_.one_in(2)) {
      text += " | " + stage();
    }
    return text;
  }

  std::string stock_element() {
    if (random_.one_in(2)) {
      const Rect kept = part();
      std::string text = "videocrop left=" + std::to_string(kept.x) +
                         " top=" + std::to_string(kept.y) +
                         " right=" + std::to_string(frame_.width - kept.x - kept.width) +
                         " bottom=" + std::to_string(frame_.height - kept.y - kept.height);
      frame_.width = kept.width;
      frame_.height = kept.height;
      return text;
    }
    frame_.width = side();
    frame_.height = side();
    // With square pixels it adds borders.
    return "videoscale method=" + std::to_string(random_.between(0, 1)) +
           " ! video/x-raw,width=" + std::to_string(frame_.width) +
           ",height=" + std::to_string(frame_.height) +
           (random_.one_in(3) ? ",pixel-aspect-ratio=1/1" : "");
  }

private:
  int side() { return random_.between(40, 200); }

  /// Most of the frame, from a sample of chroma.
  Rect part() {
    const int x = random_.between(0, frame_.width / 8) * 2;
    const int y = random_.between(0, frame_.height / 8) * 2;
    return {x, y, frame_.width - x - random_.between(0, frame_.width / 5),
            frame_.height - y - random_.between(0, frame_.height / 5)};
  }

  std::string stage() {
    const Rect kept = part();
    const std::string size = std::to_string(side()) + ", " + std::to_string(side());
    auto text = random_.pick<std::string>(
        {"flip(horizontal)", "flip(vertical)", "transpose", "rotate(90)", "rotate(180)",
         "rotate(270)", "resize(" + size + ')', "resize(" + size + ", nearest)",
         "resize(" + size + ", area)", "resize(" + size + ", fit=letterbox)",
         "crop(" + std::to_string(kept.x) + ", " + std::to_string(kept.y) + ", " +
             std::to_string(kept.width) + ", " + std::to_string(kept.height) + ')',
         "undistort('" + lens_ + "', made_for=frame)", "add(0)", "measure"});
    frame_ = Chain::parse(text).output_info(frame_);
    if (text == "measure") {
      text = "measure(name=m" + std::to_string(++statistics_) + ')';
    }
    return text;
  }

  Random& random_;
  ImageInfo frame_;
  std::string lens_;
  int statistics_ = 0;
};

constexpr ImageInfo kStreet{Format::i420, 320, 240};
constexpr Rect kPasserBy{131, 97, 45, 59};

std::vector<Picture> outputs_of(Pipeline& pipeline) {
  std::vector<Picture> outputs;
  const Probe output(pipeline.filter().get(), "src", [&](GstBuffer* buffer, const GstCaps* caps) {
    outputs.push_back(read_picture(buffer, caps));
  });
  CHECK(pipeline.play().errors.empty());
  return outputs;
}

/// The luma under `kPasserBy`.
std::vector<std::uint8_t> face_of(const Picture& picture) {
  std::vector<std::uint8_t> face;
  for (int y = kPasserBy.y; y < kPasserBy.y + kPasserBy.height; ++y) {
    const auto first = picture.planes[0].begin() + y * picture.info.width + kPasserBy.x;
    face.insert(face.end(), first, first + kPasserBy.width);
  }
  return face;
}

bool has_element(const std::string& description) {
  load_plugin();
  return Ref<GstElementFactory>(gst_element_factory_find(
             description.substr(0, description.find(' ')).c_str())) != nullptr;
}

} // namespace

BACKEND_CASE("No pixel of a region comes out unhidden through any geometry") {
  const Scratch folder;
  folder.write("lens.yaml", "camera_matrix: [110, 0, 50, 0, 110, 45, 0, 0, 1]\n"
                            "distortion_coefficients: [-0.3, 0.1, 0.01, 0, 0]\n");
  // Each trial on a GPU compiles kernels.
  const int trials = backend == Backend::cuda ? 12 : backend == Backend::cpu ? 150 : 30;
  const char* more = std::getenv("ROWFLOW_TEST_TRIALS");
  int told_apart = 0;
  for (int seed = 0; seed < (more != nullptr ? std::atoi(more) : trials); ++seed) {
    Random random(seed);
    const ImageInfo info{random.pick({Format::gray8, Format::nv12, Format::i420}),
                         random.between(60, 160), random.between(60, 160)};
    const Rect face{random.between(0, info.width - 30), random.between(0, info.height - 30),
                    random.between(3, 30), random.between(3, 30)};
    Route route(random, info, folder.path("lens.yaml"));
    std::string between = "identity";
    for (int elements = random.between(1, 3); elements > 0; --elements) {
      while (random.one_in(2)) {
        between += " ! " + route.stock_element() + (random.one_in(4) ? " ! queue" : "");
      }
      if (elements > 1) {
        between += " ! " + element_text(backend, route.chain(), "move" + std::to_string(elements));
      }
    }
    const std::string moves = route.chain();
    CAPTURE(seed, caps_text(info), box_text(face), between, moves);

    const Exposure exposure = exposure_of(info, face, between, backend, moves);
    CHECK(exposure.face_shown == 0);
    told_apart += exposure.face > 0 && exposure.rest_shown > 0 ? 1 : 0;
  }
  // Hiding every frame whole would pass too.
  CHECK(told_apart >= trials / 2);
}

TEST_CASE("A face alone is hidden after an element that moves it, crops it or adds borders") {
  const std::string between = GENERATE(
      element_text(Backend::cpu, "resize(200, 100) | rotate(90)", "move"),
      "videocrop left=96 top=64 ! " + element_text(Backend::cpu, "add(0)", "move"),
      std::string("videoscale ! video/x-raw,width=777,height=333"),
      std::string("videoscale ! video/x-raw,width=640,height=240,pixel-aspect-ratio=1/1 ! queue"),
      "( videoscale ! video/x-raw,width=160,height=240,pixel-aspect-ratio=1/1 ! identity name=out "
      ") out. ! " +
          element_text(Backend::cpu, "measure", "move"));
  CAPTURE(between);
  const Exposure exposure = exposure_of(kStreet, kPasserBy, between, Backend::cpu);
  CHECK(exposure.face > 400);
  CHECK(exposure.face_shown == 0);
  CHECK(exposure.rest_shown > 4 * exposure.face);
  CHECK(exposure.warnings == 0);
}

TEST_CASE("A face is hidden after a stock element that may drop its region") {
  // The compositor of 1.22 keeps a reference to any allocator that it is offered.
  const std::string between = GENERATE(
      "videoflip method=horizontal-flip", "videoflip method=clockwise", "videobox left=-32 top=-16",
      "deinterlace mode=interlaced fields=top", "compositor ! identity drop-allocation=true",
      "videocrop left=96 ! identity drop-allocation=true");
  CAPTURE(between);
  if (!has_element(between)) {
    skip("this GStreamer lacks the element");
    return;
  }
  const Exposure exposure = exposure_of(kStreet, kPasserBy, between, Backend::cpu);
  CHECK(exposure.face > 400);
  CHECK(exposure.face_shown == 0);
  CHECK(exposure.warnings == (exposure.rest_shown == 0 ? 1 : 0));
}

TEST_CASE("The regions of a detector that follows a scaler are taken as they are") {
  const std::string elements = "videoscale ! video/x-raw,width=640,height=240,"
                               "pixel-aspect-ratio=1/1 ! queue ! identity name=detector";
  const auto output = [&](const std::string& chain) {
    return carry(noise(kStreet), kPasserBy, elements, Backend::cpu, chain).outputs[0];
  };
  CHECK(output("pixelate(8)") == output("pixelate(8, " + box_text(kPasserBy) + ')'));
}

TEST_CASE("A second detector's face is hidden after a scaler or a crop meta") {
  const std::string between =
      GENERATE("videoscale ! video/x-raw,width=640,height=240,pixel-aspect-ratio=1/1",
               "videocrop left=96 top=64");
  CAPTURE(between);
  const auto output = [&](const std::string& chain) {
    Pipeline pipeline(test_source(kStreet, 1) + "identity name=first drop-allocation=true ! " +
                      between + " ! identity name=second ! " + element_text(Backend::cpu, chain) +
                      " ! fakesink");
    const Probe first(pipeline.element("first").get(), "sink",
                      [](GstBuffer* buffer, const GstCaps*) {
                        write_picture(noise(kStreet), buffer);
                        add_boxes(buffer, {{300, 220, 8, 8}});
                      });
    const Probe second(pipeline.element("second").get(), "sink",
                       [](GstBuffer* buffer, const GstCaps*) { add_boxes(buffer, {kPasserBy}); });
    return outputs_of(pipeline).at(0);
  };
  CHECK(face_of(output("pixelate(8)")) == face_of(output("pixelate(8, all)")));
  CHECK_FALSE(output("pixelate(8)") == output("pixelate(8, all)"));
}

TEST_CASE("All is hidden once an element starts to drop regions, however far upstream") {
  const std::string between =
      GENERATE(std::string("videoconvert ! video/x-raw,format=NV12 ! queue"),
               element_text(Backend::cpu, "add(0)", "move"));
  CAPTURE(between);
  const auto frames = [&](const std::string& chain) {
    Pipeline pipeline(test_source(kStreet, 6) +
                      "identity name=detector drop-allocation=true ! "
                      "videobox name=box ! " +
                      between + " ! " + element_text(Backend::cpu, chain) + " ! fakesink");
    int count = 0;
    const Probe detector(
        pipeline.element("detector").get(), "sink", [&](GstBuffer* buffer, const GstCaps*) {
          write_picture(noise(kStreet), buffer);
          add_boxes(buffer, {kPasserBy});
          if (++count == 3) {
            g_object_set(pipeline.element("box").get(), "left", -32, "right", 32, nullptr);
          }
        });
    return outputs_of(pipeline);
  };
  const std::vector<Picture> masked = frames("pixelate(8)");
  const std::vector<Picture> hidden = frames("pixelate(8, all)");
  REQUIRE(masked.size() == 6);
  CHECK(face_of(masked[0]) == face_of(hidden[0]));
  CHECK_FALSE(masked[0] == hidden[0]);
  CHECK(std::equal(masked.begin() + 2, masked.end(), hidden.begin() + 2));
}

} // namespace rowflow::test
