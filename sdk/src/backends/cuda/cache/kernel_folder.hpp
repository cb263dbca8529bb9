#pragma once

#include "backends/cuda/driver/context.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace rowflow::detail::cuda {

/// Kernels made ahead of time. Unlike the cache it may be all that a machine has, so it can say why
/// a file is of no use. A name depends only on the kernel's text and the options, and on nothing
/// of the machine that compiled it.
class KernelFolder {
public:
  static constexpr const char* kVariable = "ROWFLOW_KERNEL_DIR";

  /// The folder that `kVariable` names, if it is set.
  static std::optional<KernelFolder> from_environment();

  explicit KernelFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Machine code that this GPU's driver can load.
  [[nodiscard]] std::optional<std::string> find(const std::string& source,
                                                const GpuInfo& gpu) const;
  /// Why `find` gives nothing.
  [[nodiscard]] std::string why_missing(const std::string& source, const GpuInfo& gpu) const;

  struct Survey {
    int usable = 0;
    /// What is wrong with the folder, or with a file for this GPU. Never empty if none is usable.
    std::string fault;
  };
  [[nodiscard]] Survey survey(const GpuInfo& gpu) const;

  /// Whether it has this kernel whole, from this Rowflow and from NVRTC of version `cuda`.
  [[nodiscard]] bool is_current(const std::string& source, int architecture, int cuda) const;

  /// These two throw `ErrorCode::file`.
  void create() const;
  void store(const std::string& source, int architecture, int cuda, const std::string& cubin) const;

private:
  [[nodiscard]] std::filesystem::path file_for(const std::string& source, int architecture) const;

  std::filesystem::path path_;
};

} // namespace rowflow::detail::cuda
