#include "recordings.hpp"

#include "elements.hpp"
#include "glib.hpp"

#include <algorithm>

namespace rowflow::service {

namespace fs = std::filesystem;

namespace {

/// Room to finish a recording, and for the rest of a system that shares the disk.
constexpr std::uintmax_t kMostDefaultReserve = 256 << 20;
constexpr std::uintmax_t kDefaultReserveShare = 20;

/// Of multifilesink's `next-file`.
constexpr gint kFileForEachBuffer = 0;

template <class T> T property(GstElement* element, const char* name) {
  T value{};
  g_object_get(element, name, &value, nullptr);
  return value;
}

/// Not g_format_size, whose no-break space the journal of a service shows as "?".
std::string size_text(std::uintmax_t bytes) {
  return Text(g_strdup_printf("%.1f MiB", static_cast<double>(bytes) / (1 << 20))).get();
}

/// The number to record under. Tells what earlier starts have left, since nothing deletes that.
int resume(const NumberedName& name, int least = 0) {
  if (name.is_plain() && !is_recording(name(0))) {
    return 0;
  }
  const Footage footage = name.find_footage();
  const int number = std::max(footage.next_number, least);
  if (footage.files > 0) {
    g_printerr("info: recording to %s. Earlier starts left %d %s (%s), kept until you delete %s\n",
               name(number).c_str(), footage.files, footage.files == 1 ? "file" : "files",
               size_text(footage.bytes).c_str(), footage.files == 1 ? "it" : "them");
  }
  return number;
}

std::string as_pattern(const std::string& name) {
  std::string pattern;
  for (const char c : name) {
    pattern.append(c == '%' ? 2 : 1, c);
  }
  return pattern;
}

} // namespace

void Recordings::protect(GstBin* bin) {
  for (GstElement* element : named_elements(bin)) {
    const std::string kind = GST_OBJECT_NAME(gst_element_get_factory(element));
    if (kind != "filesink" && kind != "multifilesink" && kind != "splitmuxsink") {
      continue;
    }
    const Text location(property<gchar*>(element, "location"));
    if (!location) {
      continue;
    }
    if (kind == "filesink") {
      protect_filesink(element, location.get());
    } else if (kind == "multifilesink") {
      protect_multifilesink(element, NumberedName::from_pattern(location.get()));
    } else {
      protect_splitmuxsink(element, NumberedName::from_pattern(location.get()));
    }
  }
}

void Recordings::protect_filesink(GstElement* sink, const std::string& location) {
  std::error_code error;
  if (fs::is_other(location, error)) { // A pipe or a device.
    return;
  }
  if (location == "/dev/stdout" || location == "/dev/stderr") {
    // Whoever sent it to a file has emptied that, or wants it added to.
    if (is_recording(location)) {
      g_object_set(sink, "append", TRUE, nullptr);
    }
    return;
  }
  const NumberedName name = NumberedName::from_plain(location);
  folders_.push_back(name.folder());
  if (!options_.replace && property<gboolean>(sink, "append") == FALSE) {
    g_object_set(sink, "location", name(resume(name)).c_str(), nullptr);
  }
}

void Recordings::protect_multifilesink(GstElement* sink, const NumberedName& name) {
  if (name.is_plain() && property<gint>(sink, "next-file") == kFileForEachBuffer) {
    return; // No recording, but the latest picture, which its readers know by that name.
  }
  folders_.push_back(name.folder());
  if (options_.replace) {
    return;
  }
  if (name.is_plain()) {
    g_object_set(sink, "location", as_pattern(name(resume(name))).c_str(), nullptr);
  } else { // Its `max-files` deletes only what it has written itself.
    g_object_set(sink, "index", resume(name, property<gint>(sink, "index")), nullptr);
  }
}

void Recordings::protect_splitmuxsink(GstElement* sink, const NumberedName& name) {
  folders_.push_back(name.folder());
  if (options_.replace) {
    return;
  }
  const bool has_start = // Since GStreamer 1.18.
      g_object_class_find_property(G_OBJECT_GET_CLASS(sink), "start-index") != nullptr;
  const int first = resume(name, has_start ? property<gint>(sink, "start-index") : 0);
  fragments_.push_back({name, first, property<guint>(sink, "max-files")});
  g_object_set(sink, "max-files", 0U, nullptr);
  g_signal_connect(sink, "format-location", G_CALLBACK(name_fragment), &fragments_.back());
}

gchar* Recordings::name_fragment(GstElement* /*sink*/, guint /*fragment*/, gpointer fragments) {
  auto& [name, next_number, max_files, of_this_start] = *static_cast<Fragments*>(fragments);
  std::string path;
  do {
    path = name(next_number++);
  } while (is_recording(path));
  if (max_files > 0) {
    of_this_start.push_back(path);
    if (of_this_start.size() > max_files) {
      std::error_code error;
      if (fs::remove(of_this_start.front(), error); error) {
        g_printerr("warning: cannot delete %s: %s\n", of_this_start.front().c_str(),
                   error.message().c_str());
      }
      of_this_start.pop_front();
    }
  }
  return g_strdup(path.c_str());
}

std::optional<std::string> Recordings::lack_of_room() const {
  for (const fs::path& folder : folders_) {
    std::error_code error;
    const fs::space_info space = fs::space(folder, error);
    const std::uintmax_t reserve = options_.min_free_bytes.value_or(
        std::min(kMostDefaultReserve, space.capacity / kDefaultReserveShare));
    if (!error && space.available < reserve) {
      return "the disk of " + fs::weakly_canonical(folder, error).string() + " has " +
             size_text(space.available) + " free, and recording needs " + size_text(reserve) +
             ". Move or delete old recordings, or lower --min-free";
    }
  }
  return std::nullopt;
}

} // namespace rowflow::service
