#include "stream/stream_log.hpp"

#include "common/destinations.hpp"
#include "common/text.hpp"
#include "report/outcome.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace rowflow::cli {
namespace {

[[noreturn]] void fail_to_write(const std::string& path) {
  throw std::system_error(errno, std::generic_category(),
                          "cannot write the statistics to " +
                              (path.empty() ? "standard error" : '\'' + path + '\''));
}

} // namespace

StreamLog::StreamLog(const StreamOptions& options, const Chain& chain, const Device& device)
    : options_(options), device_(device) {
  if (options.stats.empty()) {
    return;
  }
  KeptFiles kept;
  kept.keep("/dev/stdin", "standard input");
  kept.keep("/dev/stdout", "standard output");
  kept.keep_files_of(chain);
  kept.require_free(options.stats);
  // /dev/stderr may lead to a log that the shell appends to.
  std::error_code error;
  const bool is_log = std::filesystem::equivalent(options.stats, "/dev/stderr", error);
  require_new(options.stats, options.force || is_log);
  file_.open(options.stats, is_log ? std::ios::app : std::ios::trunc);
  if (!file_) {
    fail_to_write(options.stats);
  }
}

void StreamLog::add(const FinishedRows& last, const Statistics& statistics) {
  if (statistics.empty() && !options_.json && !file_.is_open()) {
    return;
  }
  const std::int64_t end = last.y + last.view.info.height;
  StreamedFrame frame{options_.is_endless(), options_.is_endless() ? first_row_ : frames_,
                      last.view.info, statistics};
  frame.info.height = static_cast<int>(end - first_row_);
  first_row_ = options_.is_endless() ? end : 0;
  ++frames_;

  std::ostream& log = file_.is_open() ? file_ : std::cerr;
  if (!(log << (options_.json ? to_json(frame, device_) : to_text(frame, device_)) << std::flush)) {
    fail_to_write(options_.stats);
  }
}

} // namespace rowflow::cli
