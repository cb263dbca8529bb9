#include "common/arguments.hpp"
#include "common/commands.hpp"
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
  const Chain chain = chain_from(options.chain);
  const ImageInfo input = frame_from(options.raw);
  const std::vector<PassInfo> passes = explain(chain, input);
  const std::optional<TensorInfo> tensor = chain.tensor_info(input);

  std::uint64_t bytes = 0;
  int rows = 0;
  bool whole_frame = false;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const PassInfo& pass = passes[i];
    const std::string result =
        tensor && i + 1 == passes.size() ? describe(*tensor) : describe(pass.output);
    std::cout << "pass " << i + 1 << ": "
              << (pass.stages.empty() ? "(prepares the next)" : pass.stages) << '\n'
              << "  reads   "
              << (pass.bytes_read == 0
                      ? "no image"
                      : concat(describe(pass.input), ", ", pass.bytes_read, " bytes"))
              << '\n'
              << "  writes  "
              << (pass.bytes_written == 0 ? "no image"
                                          : concat(result, ", ", pass.bytes_written, " bytes"))
              << "\n  delay   " << delay(pass.reorders_rows, pass.radius) << '\n';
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
