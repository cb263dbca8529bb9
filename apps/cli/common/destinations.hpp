#pragma once

// Where results go, and what they must not replace.

#include <rowflow/chain.hpp>
#include <rowflow/io.hpp>
#include <rowflow/tensor.hpp>

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rowflow::cli {

/// For each input, `folder/STEM` and then `extension`. Inputs that differ only in their own
/// extension keep it, as `a.jpg.png` and `a.ppm.png` do.
std::vector<std::string> outputs_in(const std::string& folder,
                                    const std::vector<std::string>& inputs, const char* extension);

/// Throws unless files can be made beside `path`, so that a wrong path costs no work.
void require_writable_folder(const std::string& path);

/// Whether anything has this name, even a link that leads nowhere.
bool is_taken(const std::string& path);

/// Throws if it is an ordinary file that exists, unless `force` is set. An option such as --plot
/// takes the first name of a wildcard as readily as any other.
void require_new(const std::string& path, bool force);

/// Files that a command must not overwrite. They are known by inode, so that neither a link nor a
/// file system that ignores letter case hides one.
class KeptFiles {
public:
  /// `role` completes "it is ...". A file that does not exist needs no keeping.
  void keep(const std::string& path, const std::string& role);
  void keep_files_of(const Chain& chain);
  /// Throws if writing `path` would replace a kept file.
  void require_free(const std::string& path) const;

private:
  std::map<std::pair<dev_t, ino_t>, std::string> roles_;
};

/// `rowflow::save`, with Ctrl-C and the like held back until it is over, so that they leave no
/// temporary file. An image that holds a `tensor` is saved as .npy.
void save_uninterrupted(const ConstImageView& image, const std::string& path, IfExists if_exists,
                        const std::optional<TensorInfo>& tensor = std::nullopt);

} // namespace rowflow::cli
