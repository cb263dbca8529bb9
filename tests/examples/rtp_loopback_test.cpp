#include "cli/command.hpp"
#include "cli/raw_video.hpp"
#include "examples/each_way.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <sstream>

namespace rowflow::test {
namespace {

/// Starts the receiver on a free port, and then has GStreamer send it the file `in`.
constexpr const char* kLoopback = R"(
  timeout 60 rowflow-example-rtp "$chain" out --format $format --width $width --height $height \
    --port 0 --frames 3 --timeout 60000 $options 2>log &
  until grep -qs -e 'listening on .*:[0-9]' -e error log || ! kill -0 $!; do sleep 0.02; done
  gst-launch-1.0 --quiet filesrc location=in ! \
    rawvideoparse format=$format width=$width height=$height ! rtpvrawpay seqnum-offset=65530 ! \
    udpsink host=127.0.0.1 port=$(sed -n 's/.*listening on .*://p' log)
  wait $!
)";

void check_loopback(const std::string& options) {
  const std::string chain = "blur | sobel";
  for (const Format format : {Format::uyvy, Format::i420, Format::rgb}) {
    // Lines span packets and share them, and all of it fits in the smallest socket queue.
    const ImageInfo frame{format, 648, 10};
    const std::string input = raw_noise(frame, 3);
    const Scratch folder;
    folder.write("in", input);
    std::ostringstream script;
    script << "chain='" << chain << "' options='" << options << "' width=" << frame.width
           << " height=" << frame.height << " format=" << to_string(format) << kLoopback;
    const Result result = shell(folder, script.str());
    const std::string log = folder.read("log");
    CAPTURE(options, to_string(format), result.err, log);
    CHECK(result.status == 0);
    CHECK_THAT(log, mentions("lost=0 late=0 malformed=0 skipped=0 senders=1 missing_pixels=0"));
    CHECK((folder.read("out") == raw_result(chain, frame, input)));
  }
}

TEST_CASE("Video from rtpvrawpay comes out as the reference's frames") { check_loopback(kOnCpu); }

TEST_CASE("cuda: video from rtpvrawpay comes out as the reference's frames", "[gpu][alone]") {
  if (open_gpu()) {
    for (const char* options : kOnGpu) {
      check_loopback(options);
    }
  }
}

TEST_CASE("The receiver replaces a file only with --force, and never the chain's") {
  const Scratch folder;
  folder.write("edges.chain", "sobel");
  folder.write("old.raw", "footage");
  // A receiver that is not refused is stopped as soon as it listens.
  const auto receive_into = [&](const std::string& output) {
    return shell(folder, "rm -f log; rowflow-example-rtp @edges.chain " + output +
                             " --format rgb --width 64 --height 48 --port 0 --backend cpu 2>log & "
                             "until grep -qs -e listening -e error log; do sleep 0.02; done; "
                             "grep -q error log || kill $!; wait $!")
        .status;
  };
  CHECK(receive_into("old.raw") == 1);
  CHECK_THAT(folder.read("log"), mentions("without --force"));
  CHECK(folder.read("old.raw") == "footage");
  CHECK(receive_into("edges.chain --force") == 1);
  CHECK(folder.read("edges.chain") == "sobel");
  CHECK(receive_into("/dev/null") == 0);
  CHECK(receive_into("old.raw --force") == 0);
  CHECK(folder.read("old.raw").empty());
}

TEST_CASE("The receiver refuses what RFC 4175 cannot carry") {
  const auto [arguments, reason] = GENERATE(table<std::string, std::string>(
      {{"--format nv12 --width 64 --height 48", "uyvy, i420 or rgb"},
       {"--format i420 --width 64 --height 47", "must be even"},
       {"--format rgb --width 40000 --height 2", "at most 32767"},
       {"--format rgb --width 64 --height 48 --address nowhere", "IPv4"}}));
  const Scratch folder;
  const Result result =
      shell(folder, "rowflow-example-rtp blur out --port 0 " + arguments + ' ' + kOnCpu);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(reason));
  CHECK(folder.names().empty());
}

} // namespace
} // namespace rowflow::test
