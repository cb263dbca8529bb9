#include "backends/cuda/cache/nvrtc_library.hpp"

#include "backends/cuda/driver/driver.hpp"
#include "common/text.hpp"

#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace rowflow::detail::cuda {
namespace {

/// With the highest numbers first, so that cuda-12.10 comes before cuda-12.9.
std::vector<std::string> newest_matches(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::sort(paths.begin(), paths.end(), [](const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) > 0;
  });
  return paths;
}

/// NVIDIA's packages have the release in their names. These are JetPack 5's, 6's and 7's.
const char* nvrtc_package(int driver_major) {
  return driver_major <= 11   ? "cuda-nvrtc-11-4"
         : driver_major == 12 ? "cuda-nvrtc-12-6"
                              : "cuda-nvrtc-13-0";
}

} // namespace

std::vector<std::string> nvrtc_candidates(int driver_major, const std::filesystem::path& toolkits) {
  std::vector<std::string> candidates;
  for (int major = driver_major; major >= kOldestCudaMajor; --major) {
    const std::string file = concat("libnvrtc.so.", major, major == 11 ? ".2" : "");
    // What the machine's owner has chosen comes first.
    candidates.insert(candidates.end(),
                      {file, ROWFLOW_NVRTC_FOLDER + file, toolkits / "cuda/lib64" / file});
    // NVRTC's package alone need not make the link /usr/local/cuda, or tell the loader of itself.
    for (const std::string& toolkit : newest_matches(toolkits / concat("cuda-", major, ".*"))) {
      for (const char* folder : {"/lib64/", "/targets/*/lib/"}) {
        const std::vector<std::string> files = newest_matches(concat(toolkit, folder, file));
        candidates.insert(candidates.end(), files.begin(), files.end());
      }
    }
  }
  return candidates;
}

std::optional<SharedLibrary> try_load_nvrtc(int driver_major, std::string& why_not) {
  const char* named = std::getenv("ROWFLOW_NVRTC");
  const bool is_named = named != nullptr && *named != '\0';
  std::optional<SharedLibrary> library = SharedLibrary::try_load(
      is_named ? std::vector<std::string>{named} : nvrtc_candidates(driver_major, "/usr/local"),
      why_not);
  if (!library && is_named) {
    why_not = concat("ROWFLOW_NVRTC names a library that does not load (", why_not,
                     "). Correct it or unset it.");
  } else if (!library) {
    why_not = concat("there is no NVRTC of CUDA ", driver_major,
                     " or older, which compiles the kernels (", why_not,
                     "). Install NVIDIA's package for your release of CUDA, such as ",
                     nvrtc_package(driver_major), ", or set ROWFLOW_NVRTC to the library's path.");
  }
  return library;
}

void preload_builtins(const SharedLibrary& nvrtc, int version) {
  // Where the loader found NVRTC by its bare name, it finds the other too.
  if (std::filesystem::path path = nvrtc.name(); path.has_parent_path()) {
    path.replace_filename("libnvrtc-builtins.so." + version_text(version));
    std::string ignored; // It may lie elsewhere. If it is nowhere, NVRTC says so.
    SharedLibrary::try_load({path}, ignored);
  }
}

} // namespace rowflow::detail::cuda
