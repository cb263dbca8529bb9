#include "common/destinations.hpp"

#include "common/text.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <set>
#include <system_error>

namespace rowflow::cli {

namespace fs = std::filesystem;

std::vector<std::string> outputs_in(const std::string& folder,
                                    const std::vector<std::string>& inputs, const char* extension) {
  std::map<fs::path, std::set<fs::path>> extensions;
  for (const fs::path input : inputs) {
    extensions[input.stem()].insert(input.extension());
  }
  std::vector<std::string> outputs;
  outputs.reserve(inputs.size());
  for (const fs::path input : inputs) {
    const fs::path name = extensions[input.stem()].size() > 1 ? input.filename() : input.stem();
    outputs.push_back((folder / name).string() + extension);
  }
  return outputs;
}

void require_writable_folder(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  if (access((folder / ".").c_str(), W_OK) != 0) {
    const std::string reason = std::generic_category().message(errno);
    throw std::runtime_error(concat("cannot write '", path, "' in its folder: ", reason));
  }
}

bool is_taken(const std::string& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

void require_new(const std::string& path, bool force) {
  std::error_code error;
  if (!force && fs::is_regular_file(path, error)) {
    throw std::runtime_error(
        concat("will not overwrite '", path, "': it exists. Choose another name, or add --force."));
  }
}

void KeptFiles::keep(const std::string& path, const std::string& role) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) {
    roles_.try_emplace({status.st_dev, status.st_ino}, role);
  }
}

void KeptFiles::keep_files_of(const Chain& chain) {
  for (const std::string& path : chain.files()) {
    keep(path, "a file that the chain reads");
  }
}

void KeptFiles::require_free(const std::string& path) const {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    return;
  }
  const auto kept = roles_.find({status.st_dev, status.st_ino});
  if (kept != roles_.end()) {
    throw std::runtime_error(concat("will not overwrite '", path, "': it is ", kept->second,
                                    ". Choose another name or folder."));
  }
}

} // namespace rowflow::cli
