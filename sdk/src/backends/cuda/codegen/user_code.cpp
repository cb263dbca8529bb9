
#include "backends/cuda/budget.hpp"
#include "backends/cuda/codegen/device_stage.hpp"
#include "backends/user/wrapper.hpp"
#include "common/text.hpp"
#include "resources/text_file.hpp"

#include <set>

namespace rowflow::detail::cuda {
namespace {

std::string samples_of(const Node& node, int lane_pixels) {
  const int channels = node.input_layout().active_channels();
  return "rowflow::custom::" +
         (needs_tile(node)
              ? instantiate("InRing", "kRadius", channels,
                            sample_type(node.input->info) == SampleType::u8 ? "unsigned short"
                                                                            : "float",
                            lane_pixels * kernels::kWarpLanes)
              : instantiate("Held", "kRadius", channels));
}

/// The compiler's errors in a file, each with the lines that show it.
std::string errors_in(const std::string& log, const std::string& alias, const std::string& name) {
  std::string errors;
  bool is_kept = false;
  std::istringstream lines = text_stream(log);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && line[0] != ' ') {
      is_kept = starts_with(line, alias) && line.find("): warning") == std::string::npos;
      // From name(12): to name:12:, which editors follow.
      if (const std::size_t end = line.find("):"); is_kept && end != std::string::npos) {
        line = concat(name, ':', line.substr(alias.size() + 1, end - alias.size() - 1),
                      line.substr(end + 1));
      }
    }
    errors += is_kept && !line.empty() ? '\n' + line : "";
  }
  return errors;
}

} // namespace

std::string user_code(const Node& node, std::string_view space, int lane_pixels) {
  return "#include \"custom/interface.cuh\"\n" +
         wrapped(*node.arithmetic<UserCall>()->function, space, samples_of(node, lane_pixels));
}

void blame_user_code(const Error& error, const std::vector<Node>& nodes) {
  std::set<std::string> names;
  std::string errors;
  for (const Node& node : nodes) {
    const auto* call = node.arithmetic<UserCall>();
    if (call != nullptr && names.insert(call->file).second) {
      errors += errors_in(error.what(), alias_of(*call->function), call->file);
    }
  }
  if (error.code() != ErrorCode::internal || names.empty()) {
    throw error;
  }
  if (errors.empty()) {
    fail(ErrorCode::invalid_chain, "the kernel with ", join(names, " and "),
         " does not compile: ", error.what());
  }
  fail(ErrorCode::invalid_chain, "the custom code does not compile:", errors);
}

} // namespace rowflow::detail::cuda
