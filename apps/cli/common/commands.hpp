#pragma once

// Each command returns its exit status, or throws: `UsageError` for a wrong call, and any other
// exception for a failure.

#include <stdexcept>
#include <string>
#include <vector>

namespace rowflow::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kFailure = 1;
inline constexpr int kWrongCall = 2;

class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct DeviceArguments {
  std::string backend = "auto";
  int threads = 0; ///< 0 leaves it to the SDK.
};

/// Describes frames that have no header. An option that was not given is empty.
struct RawArguments {
  std::string format;
  std::string size{};
  std::string matrix{};
  std::string range{};
  std::string padding{};
};

struct RunOptions {
  std::string chain;
  std::vector<std::string> files;   ///< Inputs, or with neither of the next two INPUT [OUTPUT].
  std::vector<std::string> outputs; ///< FILE, and NAME=FILE for each `output` of the chain.
  std::string out_dir;
  std::vector<std::string> inputs; ///< NAME=FILE for each `input`.
  RawArguments raw;
  bool force = false;
  DeviceArguments device;
  std::string plot;
  bool verify = false;
  bool time = false;
  bool json = false;
};

struct StreamOptions {
  std::string chain;
  RawArguments raw;
  int width = 0;  ///< In place of `raw.size`.
  int height = 0; ///< Likewise; 0 for one endless image.
  DeviceArguments device;
  std::string mode = "strips";
  int depth = 0;     ///< 0 leaves it to the SDK.
  std::string stats; ///< A file, or empty for standard error.
  bool force = false;
  int stats_rows = 1024;
  bool json = false;

  [[nodiscard]] bool is_endless() const { return height == 0 && raw.size.empty(); }
};

struct OpsOptions {
  std::string name;
  bool markdown = false;
};

struct ExplainOptions {
  std::string chain;
  RawArguments raw{"gray8", "1920x1080"};
  std::vector<std::string> inputs; ///< NAME=FORMAT:WxH for those that are unlike the main one.
};

struct CompareOptions {
  std::string first;
  std::string second;
  RawArguments raw;
  std::string diff;
  bool force = false;
};

struct CompileArguments {
  std::string chain;
  std::vector<std::string> formats;
  std::vector<std::string> architectures;
  std::vector<std::string> sizes;  ///< None for every size.
  std::vector<std::string> inputs; ///< As for `explain`.
  std::string folder;
  int cuda = 0; ///< 0 leaves it to the SDK.
  bool arrays = false;
};

int run_command(const RunOptions& options);
int stream_command(const StreamOptions& options);
int ops_command(const OpsOptions& options);
int explain_command(const ExplainOptions& options);
int compare_command(const CompareOptions& options);
int compile_command(const CompileArguments& arguments);
int doctor_command();

} // namespace rowflow::cli
