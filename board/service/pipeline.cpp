// rowflow-pipeline FILE: plays the pipeline in a file, as a service must. SIGTERM or SIGINT sends
// EOS, and an error ends the process. `gst-launch-1.0 -e` cannot stand in for it: in older releases
// it waits for EOS after an error too, and a camera that has failed may never send one.

#include "player.hpp"

#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string>

namespace rowflow::service {
namespace {

constexpr int kWrongCall = 2;

/// The file on one line, less the lines that begin with `#`.
std::string read_description(const char* path) {
  gchar* content = nullptr;
  GError* error = nullptr;
  if (!g_file_get_contents(path, &content, nullptr, &error)) {
    throw std::runtime_error(take_text(error));
  }
  std::istringstream lines(Text(content).get());
  std::string description;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.front() != '#') {
      description.append(line).append(" ");
    }
  }
  return description;
}

int wrong_call(const std::string& reason) {
  g_printerr("error: %s. See rowflow-pipeline --help\n", reason.c_str());
  return kWrongCall;
}

int run(int argc, char** argv) {
  constexpr gint kNotGiven = G_MININT;
  gboolean replace = FALSE;
  gint min_free = kNotGiven;
  gint stall_timeout = 30;
  const GOptionEntry entries[] = {
      {"replace", 0, 0, G_OPTION_ARG_NONE, &replace,
       "Let the sinks write over the recordings of earlier starts", nullptr},
      {"min-free", 0, 0, G_OPTION_ARG_INT, &min_free,
       "Stop when a recording's disk has less room: by default 256, or 5% of a small disk", "MIB"},
      {"stall-timeout", 0, 0, G_OPTION_ARG_INT, &stall_timeout,
       "Fail when a live source gives nothing for so long: by default 30, and 0 for never",
       "SECONDS"},
      {}};
  const Owned<GOptionContext, g_option_context_free> parser(g_option_context_new("FILE"));
  g_option_context_set_summary(
      parser.get(), "Plays the GStreamer pipeline in FILE until it ends, fails or is stopped.");
  g_option_context_add_main_entries(parser.get(), entries, nullptr);
  g_option_context_add_group(parser.get(), gst_init_get_option_group());
  if (GError* error = nullptr; !g_option_context_parse(parser.get(), &argc, &argv, &error)) {
    return wrong_call(take_text(error));
  }
  if (argc != 2) {
    return wrong_call("expected one FILE");
  }

  RecordingOptions options;
  options.replace = replace != FALSE;
  if (min_free >= 0) {
    options.min_free_bytes = static_cast<std::uintmax_t>(min_free) << 20;
  } else if (min_free != kNotGiven) {
    return wrong_call("--min-free cannot be negative");
  }
  if (stall_timeout < 0) {
    return wrong_call("--stall-timeout cannot be negative");
  }
  return Player(read_description(argv[1]), options, std::chrono::seconds(stall_timeout)).play();
}

} // namespace
} // namespace rowflow::service

int main(int argc, char** argv) try {
  return rowflow::service::run(argc, argv);
} catch (const std::exception& error) {
  g_printerr("error: %s\n", error.what());
  return EXIT_FAILURE;
}
