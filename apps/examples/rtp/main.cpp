// Receives raw video over RTP, and filters each row as soon as its packets are in.

#include "command_line.hpp"
#include "rtp/assembler.hpp"
#include "rtp/output.hpp"
#include "rtp/raw_writer.hpp"
#include "rtp/udp_socket.hpp"

#include <rowflow/rowflow.hpp>

#include <atomic>
#include <csignal>
#include <future>
#include <limits>

namespace example {
namespace {

namespace rf = rowflow;
using Clock = std::chrono::steady_clock;

/// How often a receiver with no packets looks at the clock and at `interrupted`.
constexpr std::chrono::milliseconds kTick{20};
constexpr std::int64_t kEndless = std::numeric_limits<std::int64_t>::max();

std::atomic<bool> interrupted{false};

struct Arguments : StreamArguments {
  std::string chain;
  std::string output;
  bool force = false;
  std::string format;
  int width = 0;
  int height = 0;
  std::string address = "127.0.0.1";
  std::uint16_t port = 5004;
  std::int64_t frames = kEndless;
  int timeout_ms = 200;
};

/// Keeps either thread from waiting for the other once that has left, by an exception too.
struct CancelOnExit {
  rf::RowStream& stream;
  ~CancelOnExit() { stream.cancel(); }
};

void produce(rf::RowStream& stream, UdpSocket& socket, Assembler& assembler,
             const Arguments& arguments) {
  const std::chrono::milliseconds timeout(arguments.timeout_ms);
  Clock::time_point latest_pixels = Clock::now();
  bool has_warned = false;
  while (assembler.frames() < arguments.frames && !stream.cancelled()) {
    if (interrupted) {
      assembler.finish_frame();
      break;
    }
    const std::optional<Bytes> datagram = socket.receive();
    if (datagram && assembler.push(*datagram)) {
      latest_pixels = Clock::now();
    } else if (Clock::now() - latest_pixels > timeout) {
      assembler.finish_frame();
    }
    if (!has_warned && assembler.counts().malformed > 0) {
      std::cerr << "dropping malformed packets; are the format and size the sender's?\n";
      has_warned = true;
    }
  }
  stream.flush();
}

/// Gives the number of frames written.
std::int64_t consume(rf::RowStream& stream, std::ostream& out, std::int64_t most_frames) {
  const CancelOnExit cancel{stream};
  RawWriter writer(out);
  std::int64_t frames = 0;
  while (const rf::FinishedRows rows = stream.take()) {
    writer.write(rows);
    stream.release();
    frames += rows.ends_frame ? 1 : 0;
    if (rows.flushed || frames == most_frames) {
      break;
    }
  }
  return frames;
}

void receive(const Arguments& arguments) {
  rf::ImageInfo input{rf::parse_format(arguments.format), arguments.width, arguments.height};
  // Packets do not carry the matrix. Video above standard definition is BT.709 by custom.
  input.matrix = input.height > 576 ? rf::ColorMatrix::bt709 : rf::ColorMatrix::bt601;
  rf::RowStreamOptions options;
  options.mode = rf::parse_stream_mode(arguments.mode);
  const rf::Device device = rf::Device::open(rf::parse_backend(arguments.backend));
  const rf::Chain chain = rf::Chain::parse(arguments.chain);
  rf::RowStream stream(device, chain, input, options);
  Assembler assembler(stream);
  UdpSocket socket(arguments.address, arguments.port, kTick);

  std::ofstream file;
  if (arguments.output != "-") {
    file = open_output(arguments.output, chain, arguments.force);
  }
  std::ostream& out = file.is_open() ? file : std::cout;
  std::cerr.tie(nullptr); // Or each message would flush the consumer's stream from this thread.

  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int) { interrupted = true; });
  }
  const rf::ImageInfo& output = stream.output_info();
  std::cerr << "writing " << output.width << 'x' << output.height << ' ' << to_string(output.format)
            << " from " << to_string(device.backend()) << ", listening on " << arguments.address
            << ':' << socket.port() << '\n';

  auto consumer =
      std::async(std::launch::async, [&] { return consume(stream, out, arguments.frames); });
  const CancelOnExit cancel{stream};
  produce(stream, socket, assembler, arguments);
  const std::int64_t frames = consumer.get();
  std::cerr << "frames=" << frames << ' ' << assembler.counts() << '\n';
}

void program(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Filters RFC 4175 raw video from RTP, each row as its packets arrive.");
  app.add_option("CHAIN", arguments.chain, "Operators joined by |, in quotes")->required();
  app.add_option("OUTPUT", arguments.output, "A new file for raw frames, or - for standard output")
      ->required();
  app.add_flag("--force", arguments.force, "Replace OUTPUT if it exists");
  app.add_option("--format", arguments.format, "The sender's: uyvy, i420 or rgb")->required();
  app.add_option("--width", arguments.width, "The sender's, in pixels")->required();
  app.add_option("--height", arguments.height, "The sender's, in pixels")->required();
  app.add_option("--address", arguments.address, "Where to listen")->capture_default_str();
  app.add_option("--port", arguments.port, "0 picks a free one")->capture_default_str();
  app.add_option("--frames", arguments.frames, "Stop after so many, and not only at Ctrl-C")
      ->check(CLI::Range(std::int64_t{1}, kEndless, "POSITIVE"));
  app.add_option("--timeout", arguments.timeout_ms, "Milliseconds to wait for the rest of a frame")
      ->check(CLI::Range(1, 3'600'000))
      ->capture_default_str();
  add_stream_options(app, arguments);
  if (parse(app, argc, argv)) {
    receive(arguments);
  }
}

} // namespace
} // namespace example

int main(int argc, char** argv) { return example::run(example::program, argc, argv); }
