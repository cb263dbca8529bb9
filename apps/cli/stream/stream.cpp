#include "common/arguments.hpp"
#include "common/commands.hpp"
#include "common/text.hpp"
#include "raw/raw_frame.hpp"
#include "stream/interruption.hpp"
#include "stream/row_reader.hpp"
#include "stream/row_writer.hpp"
#include "stream/stream_log.hpp"

#include <future>

namespace rowflow::cli {
namespace {

void check_endless_formats(const ImageInfo& input, const ImageInfo& output) {
  constexpr const char* kReason = ", whose planes follow one another and so need a frame's height. "
                                  "Give --height, or ";
  if (plane_count(input.format) > 1) {
    throw UsageError(concat("the input is ", to_string(input.format), kReason,
                            "send a format with one plane, such as uyvy, rgb or gray8."));
  }
  if (plane_count(output.format) > 1) {
    throw UsageError(concat("the chain gives ", to_string(output.format), kReason,
                            "convert to a format with one plane, such as uyvy, rgb or gray8."));
  }
}

ImageInfo streamed_frame(const StreamOptions& options) {
  if (!options.raw.size.empty()) {
    return frame_from(options.raw);
  }
  if (options.width == 0) {
    throw UsageError("--size is required, or for an endless image --width.");
  }
  ImageInfo info = frame_from(options.raw, options.width, options.height);
  info.height = options.is_endless() ? options.stats_rows : options.height;
  from_argument(validate, info);
  return info;
}

RowStream plan(const Device& device, const Chain& chain, const ImageInfo& input,
               const RawArguments& raw, const RowStreamOptions& options) {
  try {
    const ImageInfo output = chain.output_info(input);
    if (options.endless) {
      check_endless_formats(input, output);
    }
    return {device, chain,
            tagged_for_output(raw, input, output.format, options.endless ? 0 : output.height),
            options};
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument || error.code() == ErrorCode::limit_exceeded) {
      throw UsageError(error.what());
    }
    throw;
  }
}

/// However it ends, the consumer gets the rows that were read, and then learns of the end.
InputEnd produce(RowReader& reader, RowStream& stream) {
  InputEnd end;
  try {
    end = reader.read_all();
  } catch (...) {
    stream.flush();
    throw;
  }
  stream.flush();
  return end;
}

void consume(RowStream& stream, RowWriter& writer, StreamLog& log) {
  while (const FinishedRows rows = stream.take()) {
    writer.write(rows);
    stream.release();
    if (rows.ends_frame) {
      log.add(rows, stream.statistics());
    }
    if (rows.flushed) {
      return;
    }
  }
}

/// Reading has a thread of its own, so that rows go out while the input keeps us waiting.
InputEnd pump(const StandardInput& input, RowStream& stream, RawLayout::Padding padding,
              StreamLog& log) {
  RowReader reader(input, stream, padding);
  RowWriter writer({stream.output_info(), padding});
  std::future<InputEnd> end =
      std::async(std::launch::async, [&] { return produce(reader, stream); });
  try {
    consume(stream, writer, log);
  } catch (...) {
    stream.cancel();
    input.stop();
    throw;
  }
  return end.get();
}

void check_whole(const InputEnd& end, const StreamOptions& options, const ImageInfo& input) {
  const std::string loose = counted(end.loose_bytes, "byte", "bytes");
  if (options.is_endless() && end.loose_bytes > 0) {
    throw std::runtime_error(
        concat("the input ended in mid-row, after ",
               counted(end.frames * input.height + end.rows, "whole row", "whole rows"), " and ",
               loose, ". The whole rows were written. Check --format, --width and --padding."));
  }
  if (!options.is_endless() && (end.rows > 0 || end.loose_bytes > 0)) {
    throw std::runtime_error(concat(
        "the input ended in mid-frame, after ", counted(end.frames, "whole frame", "whole frames"),
        " of ", describe(input), ", ", counted(end.rows, "whole row", "whole rows"), " and ", loose,
        ". The whole rows were written. Check --format, the size and --padding."));
  }
  if (end.frames == 0 && end.rows == 0) {
    print_to_stderr("the input was empty");
  }
}

} // namespace

int stream_command(const StreamOptions& options) {
  const Chain chain = chain_from(options.chain);
  const ImageInfo info = streamed_frame(options);
  RowStreamOptions ring;
  ring.mode = from_argument(parse_stream_mode, options.mode);
  ring.depth = options.depth;
  ring.endless = options.is_endless();
  check_standard_io();

  const Device device = open_device(options.device);
  RowStream stream = plan(device, chain, info, options.raw, ring);
  StreamLog log(options, chain, device);
  const StandardInput input;
  const Interruption interruption(input);
  const InputEnd end = pump(input, stream, padding_from(options.raw), log);
  if (!Interruption::happened()) {
    check_whole(end, options, info);
  }
  return kSuccess;
}

} // namespace rowflow::cli
