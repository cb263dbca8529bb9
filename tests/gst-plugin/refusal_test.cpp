// Formats that a chain refuses, and how the reason reaches the user.

#include "rig.hpp"
#include "support/catch.hpp"

namespace rowflow::test {

TEST_CASE("A capsfilter with a format that the chain refuses gets the reason") {
  const auto [caps, chain, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"video/x-raw,format=NV12", "debayer", "a Bayer mosaic is gray8 or gray16"},
      {"video/x-raw,format={NV12,RGB}", "debayer | tensor", "a Bayer mosaic is gray8 or gray16"},
      {"video/x-raw,format=YUY2,width=64,height=48", "rotate(90)", "on 64x48 yuy2"},
      {"video/x-raw,format=GRAY8", "unpack(mipi10)", "unpack"},
      {"video/x-bayer", "blur", "needs debayer"},
  }));
  const std::string between = GENERATE("", "queue ! identity ! ");
  const std::string after = GENERATE("", "videoconvert ! video/x-raw,format=RGB ! ");
  CAPTURE(caps, chain, between, after);
  const bool gives_video = chain.find("tensor") == std::string::npos;
  Pipeline pipeline("videotestsrc num-buffers=1 ! " + caps + " ! " + between +
                    element_text(Backend::reference, chain) + " ! " + (gives_video ? after : "") +
                    "fakesink");
  const Messages messages = pipeline.play();
  CHECK_THAT(messages.errors.at(0), mentions(reason));
  CHECK(messages.last_error_is(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS));
}

TEST_CASE("A source that is linked while playing gets the reason too") {
  if (!has_element("decodebin")) {
    skip("decodebin is not installed");
    return;
  }
  const Run run = Pipeline(test_source({Format::i420, 64, 48}, 1) + "jpegenc ! decodebin ! " +
                           GENERATE("", "video/x-raw,format=I420 ! ") +
                           element_text(Backend::reference, "debayer") + " ! fakesink")
                      .run();
  CHECK_THAT(run.messages.errors.at(0), mentions("on 64x48 i420"));
  CHECK(run.messages.warnings.size() <= 1);
}

TEST_CASE("A source with a choice never sends a format that the chain refuses") {
  const std::string before =
      GENERATE("video/x-raw,format={YUY2,RGB}", "video/x-raw,format=YUY2 ! videoconvert",
               "video/x-raw,format=YUY2 ! videoconvert ! tee ! queue");
  CAPTURE(before);
  const Run run = Pipeline("videotestsrc num-buffers=2 ! " + before + " ! " +
                           element_text(Backend::reference, "rotate(90)") + " ! fakesink")
                      .run();
  check_frames(run, "rotate(90)", 2);
  CHECK(run.messages.warnings.empty());
}

TEST_CASE("A pipeline that was refused runs once its chain fits") {
  Pipeline pipeline(test_source({Format::nv12, 64, 48}, 2) +
                    element_text(Backend::reference, "debayer") + " ! fakesink");
  CHECK_THAT(pipeline.play().errors.at(0), mentions("Bayer"));
  g_object_set(pipeline.filter().get(), "chain", "blur", nullptr);
  check_frames(pipeline.run(), "blur", 2);
}

} // namespace rowflow::test
