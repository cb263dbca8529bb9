#include "rtp/output.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace example {

std::ofstream open_output(const std::string& path, const rowflow::Chain& chain, bool force) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  for (const std::string& read : chain.files()) {
    if (fs::equivalent(path, read, ignored)) {
      throw std::runtime_error("will not overwrite " + path + ": the chain reads it");
    }
  }
  if (!force && !fs::is_other(path, ignored)) {
    // A stream cannot ask for a file that is new.
    if (std::FILE* claimed = std::fopen(path.c_str(), "wx")) {
      std::fclose(claimed);
    } else if (errno == EEXIST) {
      throw std::runtime_error("will not overwrite " + path + " without --force");
    }
  }
  std::ofstream file(path, std::ios::binary);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
  return file;
}

} // namespace example
