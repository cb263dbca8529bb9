#include "common/arguments.hpp"
#include "common/commands.hpp"
#include "common/ports.hpp"
#include "common/text.hpp"
#include "raw/raw_frame.hpp"

#include <rowflow/describe.hpp>
#include <rowflow/row_stream.hpp>

#include <algorithm>

namespace rowflow::cli {
namespace {

std::string delay(bool whole_frame, int rows) {
  return whole_frame ? "the whole frame" : counted(rows, "row", "rows");
}

/// A line for each statement. A semicolon in brackets or quotes ends none.
std::string in_lines(const std::string& stages, std::size_t indent) {
  std::string text;
  int depth = 0;
  bool is_quoted = false;
  for (const char c : stages) {
    text += c;
    is_quoted = is_quoted != (c == '\'');
    if (!is_quoted) {
      depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
      text += c == ';' && depth == 0 ? '\n' + std::string(indent - 1, ' ') : "";
    }
  }
  return text;
}

std::string what_is_read(const PassInfo& pass) {
  if (pass.bytes_read == 0) {
    return "no image";
  }
  const int others = pass.images_read - 1;
  return concat(describe(pass.input),
                others > 0 ? " and " + counted(others, "other image", "other images") : "", ", ",
                pass.bytes_read, " bytes");
}

std::string what_is_written(const PassInfo& pass, const Chain& chain, const ImageInfo& input) {
  if (pass.bytes_written == 0) {
    return "no image";
  }
  std::string result = describe(pass.output);
  if (pass.port) {
    if (const std::optional<TensorInfo> tensor = chain.tensor_info(input, *pass.port)) {
      result = describe(*tensor);
    }
    result += pass.port->empty() ? "" : " to output(" + *pass.port + ')';
  }
  return concat(result, ", ", pass.bytes_written, " bytes");
}

std::string stream_delay(const RowStream& stream) {
  const int even_row = stream.rows_needed(1) - 1;
  const int odd_row = stream.rows_needed(2) - 2;
  const std::string longest = counted(std::max(even_row, odd_row), "row", "rows");
  return even_row == odd_row ? "a delay of " + longest
                             : concat("a delay of ", std::min(even_row, odd_row), " or ", longest,
                                      ", because 4:2:0 rows go in pairs");
}

std::string as_stream(const Chain& chain, const ImageInfo& input) {
  try {
    return stream_delay(RowStream(Device::open(Backend::reference), chain, input));
  } catch (const Error& refusal) {
    return concat("refused, because ", refusal.what());
  }
}

} // namespace

int explain_command(const ExplainOptions& options) {
  const Chain chain = with_described_inputs(chain_from(options.chain), options.inputs);
  const ImageInfo input = frame_from(options.raw);
  const std::vector<PassInfo> passes = explain(chain, input);

  std::uint64_t bytes = 0;
  int rows = 0;
  bool whole_frame = false;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const PassInfo& pass = passes[i];
    const std::string heading = concat("pass ", i + 1, ": ");
    std::cout << heading
              << (!pass.stages.empty() ? in_lines(pass.stages, heading.size())
                  : pass.port          ? "(copies the result)"
                                       : "(prepares the next)")
              << '\n'
              << "  reads   " << what_is_read(pass) << '\n'
              << "  writes  " << what_is_written(pass, chain, input) << "\n  delay   "
              << delay(pass.reorders_rows, pass.radius) << '\n';
    bytes += pass.bytes_read + pass.bytes_written;
    rows += pass.radius;
    whole_frame = whole_frame || pass.reorders_rows;
  }
  std::cout << counted(chain.size(), "stage", "stages") << " in "
            << counted(passes.size(), "pass", "passes") << ": " << bytes
            << " bytes moved a frame, and a delay of " << delay(whole_frame, rows) << '\n'
            << "as a stream: " << as_stream(chain, input) << '\n';
  return kSuccess;
}

} // namespace rowflow::cli
