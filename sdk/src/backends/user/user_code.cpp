#include "backends/user/user_code.hpp"

#include "backends/cache/kernel_cache.hpp"
#include "backends/user/host_compiler.hpp"
#include "backends/user/user_library.hpp"
#include "backends/user/wrapper.hpp"
#include "common/text.hpp"
#include "resources/text_file.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace rowflow::detail {
namespace {

constexpr const char* kCompilerCure = "Install g++ or clang++, or set CXX to one";

/// The libraries that this process has loaded, for as long as a stage holds them.
class LoadedLibraries {
public:
  std::shared_ptr<const UserLibrary> find(const UserCall& call, int channels) {
    const std::lock_guard lock(mutex_);
    for (const Entry& entry : entries_) {
      if (entry.channels == channels && entry.text == call.function->text) {
        if (auto library = entry.library.lock()) {
          return library;
        }
      }
    }
    return nullptr;
  }

  void add(const UserCall& call, int channels, const std::shared_ptr<const UserLibrary>& library) {
    const std::lock_guard lock(mutex_);
    const auto is_gone = [](const Entry& entry) { return entry.library.expired(); };
    entries_.erase(std::remove_if(entries_.begin(), entries_.end(), is_gone), entries_.end());
    entries_.push_back({call.function->text, channels, library});
  }

private:
  struct Entry {
    std::string text;
    int channels;
    std::weak_ptr<const UserLibrary> library;
  };

  std::mutex mutex_;
  std::vector<Entry> entries_;
};

std::string first_error(const std::string& log) {
  const std::size_t start = std::min(log.find("error: "), log.size());
  return start < log.size() ? log.substr(start, log.find('\n', start) - start) : "it makes none";
}

/// Throws `ErrorCode::unavailable` unless the compiler can build a faultless file.
void require_working(const HostCompiler& compiler) {
  const HostCompiler::Result result = compiler.compile(
      library_source(parse_user_function("float filter(Pixel in) { return in(); }"), 1));
  if (result.library.empty()) {
    fail(ErrorCode::unavailable, compiler.describe(),
         ", cannot build a C++17 library: ", first_error(result.log));
  }
  const UserLibrary loaded(result.library);
}

std::string numbered_line(const std::string& text, long number) {
  std::istringstream lines = text_stream(text);
  std::string line;
  while (number > 0 && std::getline(lines, line)) {
    --number;
  }
  return number == 0 ? line : "";
}

/// The errors in the user's file, each as `name:12: error: ...` and that line. One inside a macro
/// or a template of ours has only a note there.
std::string errors_in_file(const std::string& log, const UserCall& call) {
  const std::string alias = alias_of(*call.function) + ':';
  std::string errors;
  std::string unplaced;
  std::istringstream lines = text_stream(log);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t error = line.find(" error: ");
        error != std::string::npos && line[0] != ' ') {
      unplaced = line.substr(error);
    }
    const long number =
        starts_with(line, alias) ? std::strtol(&line[alias.size()], nullptr, 10) : 0;
    if (number > 0 && !unplaced.empty() && line.find(" warning: ") == std::string::npos) {
      errors += concat('\n', call.file, ':', number, ':', unplaced, "\n  ",
                       numbered_line(call.function->text, number));
      unplaced.clear();
    }
  }
  return errors;
}

std::shared_ptr<const UserLibrary> load_or_compile(const UserCall& call, int channels,
                                                   bool& has_compiled) {
  const HostCompiler compiler;
  const std::string source = library_source(*call.function, channels);
  const std::string key = compiler.identity() + source;
  const KernelCache cache;
  if (const std::optional<std::string> bytes = cache.find(key)) {
    return std::make_shared<const UserLibrary>(*bytes);
  }
  const HostCompiler::Result result = compiler.compile(source);
  if (result.library.empty()) {
    require_working(compiler);
    const std::string errors = errors_in_file(result.log, call);
    fail(ErrorCode::invalid_chain, "the custom code does not compile:",
         errors.empty() ? concat('\n', call.file, ": ", result.log) : errors);
  }
  auto library = std::make_shared<const UserLibrary>(result.library);
  cache.store(key, result.library);
  has_compiled = true;
  return library;
}

} // namespace

UserStage::UserStage(const Node& node)
    : width_(node.input->info.width), height_(node.input->info.height),
      white_(static_cast<float>(sample_max(node.input_layout().type))) {
  static LoadedLibraries loaded;
  const UserCall& call = *node.arithmetic<UserCall>();
  const int channels = node.input_layout().active_channels();
  std::copy(call.values.begin(), call.values.end(), values_.begin());
  library_ = loaded.find(call, channels);
  if (library_) {
    return;
  }
  try {
    library_ = load_or_compile(call, channels, has_compiled_);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable) {
      throw;
    }
    fail(ErrorCode::unavailable, node.stage, " needs a C++ compiler to run on the CPU, but ",
         error.what(), ". ", kCompilerCure, ". The cuda back end needs none.");
  }
  loaded.add(call, channels, library_);
}

void UserStage::run(const UserWindows& windows, std::int64_t y, int channel, float* out) const {
  const auto row = static_cast<int>((y % height_ + height_) % height_);
  library_->fill_row({&windows, values_.data(), row, width_, height_, channel, white_}, out);
}

UserCode::UserCode(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (node.arithmetic<UserCall>() != nullptr) {
      stages_.emplace_back(node);
    }
  }
}

int UserCode::compiles() const {
  return static_cast<int>(std::count_if(
      stages_.begin(), stages_.end(), [](const UserStage& stage) { return stage.has_compiled(); }));
}

Finding diagnose_host_compiler() {
  const char* subject = "C++ compiler";
  try {
    const HostCompiler compiler;
    require_working(compiler);
    return {subject, true, compiler.describe()};
  } catch (const Error& error) {
    return {subject, true,
            concat("none, so custom stages cannot run on the CPU: ", error.what(), ". ",
                   kCompilerCure, " if you need that.")};
  }
}

} // namespace rowflow::detail
