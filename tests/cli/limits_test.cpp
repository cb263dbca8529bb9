// What `run` leaves, and what it takes, when it is stopped or given too much.

#include "cli/session.hpp"
#include "support/catch.hpp"
#include "support/child_process.hpp"
#include "support/npy.hpp"

#include <rowflow/io.hpp>

#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace rowflow::test {
namespace {

double seconds_in(const timeval& time) { return time.tv_sec + time.tv_usec / 1e6; }

} // namespace

TEST_CASE("a signal while run saves leaves a whole file and no draft") {
  const int signal = GENERATE(SIGINT, SIGTERM);
  const Scratch folder;
  const Image noise = noise_image({Format::gray8, 2000, 2000});
  save(noise, folder.path("in.pgm"));
  Session session("rowflow run --backend cpu copy '" + folder.path("in.pgm") + "' '" +
                  folder.path("out.png") + "'");
  for (int waits = 0; folder.names().size() == 1 && waits < 60000; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  session.signal(signal);
  session.finish();
  REQUIRE(folder.names() == Names{"in.pgm", "out.png"});
  CHECK((levels_of(folder.load("out.png")) == levels_of(noise)));
}

TEST_CASE("input past the limits is refused with under 100 MB") {
  const std::pair<const char*, const char*> cases[] = {
      {"echo 'P6 100000 100000 65535' | rowflow run copy /dev/stdin", "65535"},
      {"echo 'P5 65535 65535 255' | rowflow run copy /dev/stdin", "1073741824 pixels"},
      {"echo 'P6 60000 17000 65535' >b.ppm && rowflow run copy b.ppm", "truncated"},
      {"rowflow run copy huge.png", "65535"},
      {"rowflow run copy huge.jpg", "too large"},
      {"rowflow run 'resize(65535, 65535)' a.pgm", "1073741824 pixels"},
      {"rowflow run @/dev/zero a.pgm", "'/dev/zero': the file is too long"},
      {"rowflow run 'lut(/dev/zero)' a.pgm", "16 MiB"},
      {"rowflow run @huge.png a.pgm", "Save it as UTF-8"},
      {R"(printf '\223NUMPY' >b.npy && truncate -s 3G b.npy && rowflow run 'remap(b.npy)' a.pgm)",
       "2 GiB"},
      {"truncate -s 1G stack.npy && rowflow run 'remap(stack.npy)' a.pgm", "type is '|u1'"},
      {"truncate -s 1G map.npy && rowflow run 'remap(map.npy)' a.pgm", "truncated"},
      {"truncate -s 1G map.npy && rowflow run 'lut(map.npy)' a.pgm", "16 MiB"},
      {"truncate -s 1G map.npy && rowflow run 'undistort(map.npy)' a.pgm", "16 MiB"},
      {"truncate -s 1G b.npz && rowflow run 'remap(b.npz)' a.pgm", "numpy.save"},
      {"truncate -s 1G b.txt && rowflow run 'lut(b.txt)' a.pgm", "16 MiB"},
      {"truncate -s 1G b.yaml && rowflow run 'undistort(b.yaml)' a.pgm", "16 MiB"},
      {"rowflow stream copy --format rgba64 --width 100000 </dev/zero", "65535"}};
  const Scratch folder;
  folder.write("a.pgm", kSmallPgm);
  // They claim 100,000 and 60,000 pixels a side. Each header of a PNG ends with its checksum.
  std::string png = encode(noise_image({Format::gray8, 8, 8}), ".png");
  folder.write(
      "huge.png",
      png.replace(16, 17, bytes({0, 1, 134, 160, 0, 1, 134, 160, 8, 0, 0, 0, 0, 141, 57, 84, 20})));
  std::string jpeg = encode(noise_image({Format::gray8, 8, 8}), ".jpg");
  folder.write("huge.jpg", jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xEA\x60\xEA\x60"));
  folder.write("stack.npy", npy_header("|u1", "(1024, 1024, 1024)"));
  folder.write("map.npy", npy_header("<f4", "(8192, 16384, 2)"));
  for (const auto& [command, cause] : cases) {
    CAPTURE(command);
    const std::string line = command + std::string(" --backend cpu");
    const Result result = shell(folder, line);
    CHECK(result.status != 0);
    CHECK_THAT(result.err, mentions(cause));
    // A new process has had no other children, whose peaks would count too. The second that a
    // refusal may take is of processor time, which a busy machine does not stretch.
    ChildProcess weigher([&] {
      shell(folder, line);
      rusage children{};
      return getrusage(RUSAGE_CHILDREN, &children) == 0 && children.ru_maxrss < 100000 &&
             seconds_in(children.ru_utime) + seconds_in(children.ru_stime) < 1;
    });
    CHECK(weigher.wait() == 0);
  }
}

} // namespace rowflow::test
