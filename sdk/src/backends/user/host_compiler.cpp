#include "backends/user/host_compiler.hpp"

#include "backends/cache/entry_file.hpp"
#include "backends/user/memory_file.hpp"
#include "common/text.hpp"

#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <iterator>
#include <new>

namespace rowflow::detail {
namespace {

/// For gcc and clang alike. Arithmetic is as on the GPU: nothing is contracted, integers wrap, and
/// nothing traps or sets errno. The parameters have gcc unroll a window of up to 7x7, so that it
/// can vectorise the row.
std::vector<std::string> host_options() {
  return {"-std=c++17",
          "-O3",
          "-ffp-contract=off",
          "-fwrapv",
          "-fno-trapping-math",
          "-fno-math-errno",
          "--param=max-completely-peeled-insns=2000",
          "--param=max-peel-branches=200",
          "-fno-strict-aliasing",
          "-fno-exceptions",
          "-Werror=return-type",
          "-Wno-narrowing",
          "-fdiagnostics-color=never",
          "-fvisibility=hidden",
          "-fPIC",
          "-shared",
          "-Wl,--no-undefined",
          concat("-DROWFLOW_RD=", FE_DOWNWARD),
          concat("-DROWFLOW_RU=", FE_UPWARD),
          concat("-DROWFLOW_RZ=", FE_TOWARDZERO),
          "-x",
          "c++",
          "-",
          "-lm"};
}

/// Where the compiler writes. Only this user can enter it.
class OutputFolder {
public:
  OutputFolder() {
    const std::filesystem::path named = path_in_variable("TMPDIR");
    const std::filesystem::path parent = named.empty() ? "/tmp" : named;
    folder_ = parent / "rowflow-XXXXXX";
    file_ = folder_ + "/custom.so";
    if (mkdtemp(folder_.data()) == nullptr) {
      fail(ErrorCode::unavailable, "cannot make a folder in ", parent.native(), ": ",
           std::generic_category().message(errno), "; TMPDIR can name another place");
    }
    folder_.copy(file_.data(), folder_.size()); // Nothing may throw once the folder is there.
  }
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder() {
    unlink(file_.c_str());
    rmdir(folder_.c_str());
  }

  [[nodiscard]] const std::string& file() const { return file_; }

private:
  std::string folder_;
  std::string file_;
};

/// A child's standard streams. It inherits no blocked or ignored signal.
struct SpawnSettings {
  SpawnSettings() {
    posix_spawn_file_actions_init(&streams);
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
  }

  void connect(const MemoryFile& file, int stream) {
    if (posix_spawn_file_actions_adddup2(&streams, file.descriptor(), stream) != 0) {
      throw std::bad_alloc();
    }
  }

  posix_spawn_file_actions_t streams{};
  posix_spawnattr_t attributes{};
};

/// In the C locale, so that errors can be told from warnings.
std::vector<std::string> compiler_environment() {
  std::vector<std::string> variables{"LC_ALL=C"};
  for (char** each = environ; each != nullptr && *each != nullptr; ++each) {
    if (std::string_view(*each).rfind("LC_ALL=", 0) != 0) {
      variables.emplace_back(*each);
    }
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    pointers[i] = words[i].data();
  }
  return pointers;
}

} // namespace

HostCompiler::HostCompiler() {
  std::istringstream words = text_stream(path_in_variable("CXX"));
  command_.assign(std::istream_iterator<std::string>(words), {});
  if (command_.empty()) {
    command_.emplace_back("c++");
  }
  if (!run({"--version"}, "", version_)) {
    fail(ErrorCode::unavailable, '\'', join(command_, " "), " --version' fails");
  }
}

std::string HostCompiler::describe() const {
  return concat('\'', join(command_, " "), "', which is ", version_.substr(0, version_.find('\n')));
}

// Machines of two kinds may share a home folder.
std::string HostCompiler::identity() const {
  utsname system{};
  uname(&system);
  return concat(system.machine, ' ', join(command_, " "), ' ', join(host_options(), " "), '\n',
                version_);
}

HostCompiler::Result HostCompiler::compile(const std::string& source) const {
  const OutputFolder output;
  std::vector<std::string> arguments = host_options();
  arguments.insert(arguments.end(), {"-o", output.file()});
  Result result;
  if (run(arguments, source, result.log)) {
    result.library = read_entry(output.file());
  }
  return result;
}

// The streams are files and not pipes, which could fill up, or raise SIGPIPE in the caller's
// process.
bool HostCompiler::run(const std::vector<std::string>& arguments, const std::string& input,
                       std::string& log) const {
  std::vector<std::string> words = command_;
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> variables = compiler_environment();
  const MemoryFile given(input);
  const MemoryFile printed;
  SpawnSettings settings;
  settings.connect(given, STDIN_FILENO);
  settings.connect(printed, STDOUT_FILENO);
  settings.connect(printed, STDERR_FILENO);
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, words[0].c_str(), &settings.streams, &settings.attributes,
                       null_terminated(words).data(), null_terminated(variables).data());
      error != 0) {
    fail(ErrorCode::unavailable, "cannot start '", words[0],
         "': ", std::generic_category().message(error));
  }
  // A program that ignores SIGCHLD leaves no status. A compiler that failed then leaves no output.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  log = read_entry(printed.path());
  return status == 0;
}

} // namespace rowflow::detail
