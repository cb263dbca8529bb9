// Chains that name a calibration, a map or a table.

#include "each_backend.hpp"
#include "io/files.hpp"
#include "rig.hpp"
#include "support/npy.hpp"

namespace rowflow::test {
namespace {

constexpr ImageInfo kFrame{Format::nv12, 64, 48};

std::string calibration(int width, int height, const std::string& k1 = "-0.3") {
  return "image_width: " + std::to_string(width) + "\nimage_height: " + std::to_string(height) +
         "\ncamera_matrix: {rows: 3, cols: 3, data: [50, 0, 32, 0, 50, 24, 0, 0, 1]}\n"
         "distortion_model: plumb_bob\n"
         "distortion_coefficients: {rows: 1, cols: 5, data: [" +
         k1 + ", 0.1, 0, 0, 0]}\n";
}

/// 6x4, with every pixel from the top left one.
std::string corner_map() {
  return npy_header("<f4", "(4, 6, 2)") + std::string(sizeof(float) * 4 * 6 * 2, '\0');
}

std::string naming(const std::string& op, const Scratch& folder, const std::string& file) {
  return op + "('" + folder.path(file) + "')";
}

struct Flaw {
  std::string op;
  std::string content; ///< Empty for no file.
  std::string reason;
};

std::vector<Flaw> flaws() {
  return {{"undistort", "", "cannot read"},
          {"undistort", "image_width: 64\n", "camera"},
          {"undistort", calibration(640, 360), "640x360"},
          {"remap", "", "cannot read"},
          {"remap", corner_map().substr(0, 100), "truncated"},
          {"lut", "", "cannot read"},
          {"lut", "1 2 3", "3 entries"}};
}

std::string chain_with(const Flaw& flaw, const Scratch& folder) {
  if (!flaw.content.empty()) {
    folder.write("flawed", flaw.content);
  }
  return naming(flaw.op, folder, "flawed");
}

} // namespace

BACKEND_CASE("NV12 is undistorted with no copy") {
  const Scratch folder;
  folder.write("camera.yaml", calibration(64, 48));
  const std::string chain = naming("undistort", folder, "camera.yaml");
  const Run run =
      Pipeline(test_source(kFrame, 3) + element_text(backend, chain) + " ! fakesink").run();
  check_frames(run, chain, 3);
  CHECK_FALSE(run.outputs[0] == run.inputs[0]);
  CHECK(number_in(run.stats.get(), "copies") == 0);
}

BACKEND_CASE("The output has the size of its map") {
  const Scratch folder;
  folder.write("map.npy", corner_map());
  const Picture picture = noise({Format::gray8, 64, 48}, 1);
  CHECK(Harness(backend, naming("remap", folder, "map.npy")).filter(picture) ==
        flat({Format::gray8, 6, 4}, picture.planes[0][0]));
}

TEST_CASE("A missing, malformed or wrong-sized file is a bus error that names it") {
  const Flaw flaw = GENERATE(from_range(flaws()));
  const Scratch folder;
  const Run run =
      Pipeline(test_source(kFrame, 1) + element_text(Backend::reference, chain_with(flaw, folder)) +
               " ! fakesink")
          .run();
  CHECK(run.outputs.empty());
  REQUIRE(run.messages.errors.size() == 1);
  CHECK_THAT(run.messages.errors[0], mentions("flawed") && mentions(flaw.reason));
}

BACKEND_CASE("While playing, such a file is a warning and the old chain runs on") {
  Harness harness(backend, "invert");
  const Picture picture = noise(kFrame, 1);
  harness.filter(picture);
  for (const Flaw& flaw : flaws()) {
    const Scratch folder;
    harness.set_chain(chain_with(flaw, folder));
    CHECK(harness.filter(picture) == expected("invert", picture));
    CHECK(harness.chain() == "invert");
    REQUIRE_FALSE(harness.messages().warnings.empty());
    CHECK_THAT(harness.messages().warnings.back(),
               mentions("keeping the previous chain") && mentions(flaw.reason));
  }
  CHECK(harness.messages().warnings.size() == flaws().size());
  CHECK(harness.messages().errors.empty());
}

TEST_CASE("Neither queries nor new caps read a file again, even after a change of levels") {
  const Scratch folder;
  folder.write("map.npy", corner_map());
  const std::string remap = naming("remap", folder, "map.npy");
  Harness harness(Backend::reference, remap + " | add(1)");
  const Picture picture = flat({Format::gray8, 64, 48}, 10);
  harness.filter(picture);

  folder.write("map.npy", "no map any more");
  harness.set_chain(remap + " | add(2)");
  CHECK(harness.filter(picture) == flat({Format::gray8, 6, 4}, 12));
  CHECK(offers(harness.get()->sinkpad, "video/x-raw,width=6,height=4"));
  CHECK_FALSE(offers(harness.get()->sinkpad, "video/x-raw,width=64"));
  harness.send_caps(caps_text({Format::gray8, 32, 24}));
  CHECK(harness.filter(flat({Format::gray8, 32, 24}, 20)) == flat({Format::gray8, 6, 4}, 22));
}

TEST_CASE("Caps queries build no map") {
  // At this size, one would take 8 GiB.
  const Scratch folder;
  folder.write("camera.yaml", calibration(32768, 32768));
  Harness harness(Backend::reference,
                  naming("undistort", folder, "camera.yaml") + " | resize(8, 8)");
  const Ref<GstCaps> huge(gst_caps_from_string(caps_text({Format::nv12, 32768, 32768}).c_str()));
  const gint64 start = g_get_monotonic_time();
  CHECK(gst_pad_peer_query_accept_caps(harness.get()->srcpad, huge.get()));
  CHECK(g_get_monotonic_time() - start < 5 * G_TIME_SPAN_SECOND);
}

TEST_CASE("Setting the same chain again reads its files again") {
  const Scratch folder;
  folder.write("camera.yaml", calibration(64, 48));
  const std::string chain = naming("undistort", folder, "camera.yaml");
  Harness harness(Backend::reference, chain);
  const Picture picture = noise(kFrame, 1);
  const Picture first = harness.filter(picture);

  folder.write("camera.yaml", calibration(64, 48, "0.2"));
  CHECK(harness.filter(picture) == first);
  harness.set_chain(chain);
  const Picture second = harness.filter(picture);
  CHECK(second == expected(chain, picture));
  CHECK_FALSE(second == first);
}

TEST_CASE("Setting the same chain again keeps earlier frames, if it names no file") {
  std::string chain = "lut([";
  for (int level = 0; level < 256; ++level) {
    chain += std::to_string(level) + (level < 255 ? " " : "]) | motion");
  }
  constexpr ImageInfo kGray{Format::gray8, 8, 8};
  Harness harness(Backend::reference, chain);
  harness.filter(flat(kGray, 10));
  harness.set_chain(chain);
  CHECK(harness.filter(flat(kGray, 60)) == flat(kGray, 50));
}

} // namespace rowflow::test
