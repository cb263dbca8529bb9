#include "backends/cuda/cache/kernel_folder.hpp"

#include "backends/cache/entry_file.hpp"
#include "backends/cuda/cache/kernel_headers.hpp"
#include "backends/cuda/cache/nvrtc.hpp"
#include "common/text.hpp"

#include <set>

namespace rowflow::detail::cuda {
namespace {

/// A file is the digest of all that follows, a line with the first two of these and the key's
/// length, the key and the cubin. Every release must be able to read that line.
struct MadeKernel {
  std::string release;
  int cuda = 0; ///< NVRTC's version, such as 12060.
  std::string key;
  std::string cubin;
};

/// Builds between two releases share a version, and not always their kernels.
std::string this_release() {
  return concat(rowflow::version(), '+', kernel_headers_digest().substr(0, kDigestLength));
}

std::string portable_key(const std::string& source, int architecture) {
  return concat(join(compile_options(architecture), " "), '\n', source);
}

/// Nothing if the file is missing or damaged.
std::optional<MadeKernel> read_made_kernel(const std::filesystem::path& file) {
  const std::string entry = read_entry(file);
  const std::size_t line_end = entry.find('\n', kDigestLength);
  if (line_end == std::string::npos ||
      entry.compare(0, kDigestLength, digest(std::string_view(entry).substr(kDigestLength))) != 0) {
    return std::nullopt;
  }
  std::istringstream line = text_stream(entry.substr(kDigestLength, line_end - kDigestLength));
  MadeKernel kernel;
  std::size_t key_length = 0;
  if (!(line >> kernel.release >> kernel.cuda >> key_length) ||
      key_length >= entry.size() - line_end - 1) {
    return std::nullopt;
  }
  kernel.key = entry.substr(line_end + 1, key_length);
  kernel.cubin = entry.substr(line_end + 1 + key_length);
  return kernel;
}

/// Why the file's kernel cannot run on a GPU of its architecture. Empty if it can.
std::string objection_to(const std::optional<MadeKernel>& kernel, const std::filesystem::path& file,
                         const GpuInfo& gpu) {
  if (!kernel) {
    return concat(file.native(), " is damaged or cannot be read");
  }
  if (kernel->release != this_release()) {
    return concat(file.native(), " was made by Rowflow ", kernel->release, ", and this is ",
                  this_release());
  }
  if (kernel->cuda / 1000 > gpu.cuda_major) {
    return concat(file.native(), " was made by NVRTC ", version_text(kernel->cuda),
                  ", and the driver runs only CUDA ", gpu.cuda_major, " and older");
  }
  return "";
}

} // namespace

std::optional<KernelFolder> KernelFolder::from_environment() {
  const std::filesystem::path named = path_in_variable(kVariable);
  return named.empty() ? std::nullopt : std::optional(KernelFolder(named));
}

std::filesystem::path KernelFolder::file_for(const std::string& source, int architecture) const {
  return path_ / concat("sm_", architecture, '-', digest(portable_key(source, architecture)),
                        kEntryExtension);
}

std::optional<std::string> KernelFolder::find(const std::string& source, const GpuInfo& gpu) const {
  const std::filesystem::path file = file_for(source, gpu.architecture);
  std::optional<MadeKernel> kernel = read_made_kernel(file);
  if (!kernel || kernel->key != portable_key(source, gpu.architecture) ||
      !objection_to(kernel, file, gpu).empty()) {
    return std::nullopt;
  }
  return std::move(kernel->cubin);
}

std::string KernelFolder::why_missing(const std::string& source, const GpuInfo& gpu) const {
  const std::filesystem::path file = file_for(source, gpu.architecture);
  if (std::error_code ignored; std::filesystem::exists(file, ignored)) {
    const std::string objection = objection_to(read_made_kernel(file), file, gpu);
    return objection.empty() ? concat(file.native(), " holds another kernel") : objection;
  }
  // Another release may write other text, and so other names.
  const Survey found = survey(gpu);
  return found.usable == 0 ? found.fault
                           : concat(path_.native(), " lacks ", file.filename().native());
}

KernelFolder::Survey KernelFolder::survey(const GpuInfo& gpu) const {
  const std::string wanted = concat("sm_", gpu.architecture);
  Survey found;
  std::set<std::string> others;
  std::error_code error;
  for (const std::filesystem::path& file : list_folder(path_, error)) {
    const std::string name = file.filename();
    if (file.extension() != kEntryExtension || name.rfind("sm_", 0) != 0) {
      continue;
    }
    if (const std::string architecture = name.substr(0, name.find('-')); architecture != wanted) {
      others.insert(architecture);
    } else if (std::string objection = objection_to(read_made_kernel(file), file, gpu);
               objection.empty()) {
      ++found.usable;
    } else {
      found.fault = std::move(objection);
    }
  }
  if (error) {
    found.fault = concat(path_.native(), " cannot be read (", error.message(), ')');
  } else if (found.usable == 0 && found.fault.empty()) {
    found.fault = concat(path_.native(), " has no kernels for ", wanted,
                         others.empty() ? "" : ", only for ", join(others, ", "));
  }
  return found;
}

bool KernelFolder::is_current(const std::string& source, int architecture, int cuda) const {
  const std::optional<MadeKernel> kernel = read_made_kernel(file_for(source, architecture));
  return kernel && kernel->release == this_release() && kernel->cuda == cuda &&
         kernel->key == portable_key(source, architecture);
}

void KernelFolder::create() const {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) {
    fail(ErrorCode::file, "cannot make the folder '", path_.native(), "': ", error.message());
  }
}

void KernelFolder::store(const std::string& source, int architecture, int cuda,
                         const std::string& cubin) const {
  const std::string key = portable_key(source, architecture);
  const std::string rest =
      concat(' ', this_release(), ' ', cuda, ' ', key.size(), '\n', key, cubin);
  const std::filesystem::path file = file_for(source, architecture);
  if (const std::error_code error = write_entry(file, digest(rest) + rest)) {
    fail(ErrorCode::file, "cannot write ", file.native(), ": ", error.message());
  }
}

} // namespace rowflow::detail::cuda
