#pragma once

#include "numbered_name.hpp"

#include <gst/gst.h>

#include <cstdint>
#include <deque>
#include <filesystem>
#include <list>
#include <optional>
#include <string>
#include <vector>

namespace rowflow::service {

struct RecordingOptions {
  bool replace = false; ///< Leaves the sinks to name their files.
  std::optional<std::uintmax_t> min_free_bytes;
};

/// Keeps a pipeline's filesinks, multifilesinks and splitmuxsinks off the files of earlier starts.
class Recordings {
public:
  explicit Recordings(const RecordingOptions& options) : options_(options) {}
  Recordings(const Recordings&) = delete;
  Recordings& operator=(const Recordings&) = delete;

  /// Before the pipeline starts. It must have stopped before this object goes.
  void protect(GstBin* bin);

  [[nodiscard]] bool empty() const { return folders_.empty(); }
  /// A message if a folder's disk has too little room left.
  [[nodiscard]] std::optional<std::string> lack_of_room() const;

private:
  /// Names the files of a splitmuxsink, whose own `max-files` works by using names again.
  struct Fragments {
    NumberedName name;
    int next_number;
    guint max_files;
    std::deque<std::string> of_this_start{};
  };

  static gchar* name_fragment(GstElement* sink, guint fragment, gpointer fragments);

  void protect_filesink(GstElement* sink, const std::string& location);
  void protect_multifilesink(GstElement* sink, const NumberedName& name);
  void protect_splitmuxsink(GstElement* sink, const NumberedName& name);

  RecordingOptions options_;
  std::vector<std::filesystem::path> folders_;
  std::list<Fragments> fragments_; ///< The sinks hold their addresses.
};

} // namespace rowflow::service
