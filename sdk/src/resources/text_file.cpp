#include "resources/text_file.hpp"

#include "common/open_file.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <system_error>

namespace rowflow::detail {
namespace {

constexpr std::size_t kUsualTextBytes = std::size_t{1} << 20;

std::string from_utf16(std::string bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  if (iconv_t opened = iconv_open("UTF-8", "UTF-16");
      reinterpret_cast<std::intptr_t>(opened) != -1) {
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    iconv(converter.get(), &in, &in_left, &out, &out_left);
  }
  if (in_left > 0) {
    fail(ErrorCode::file, "the file's UTF-16 cannot be decoded. Save it as UTF-8.");
  }
  text.resize(text.size() - out_left);
  return text;
}

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  char before = '\0';
  for (const char c : text) {
    if (c != '\n' || before != '\r') {
      result += c == '\r' ? '\n' : c;
    }
    before = c;
  }
  return result;
}

} // namespace

std::string read_text_file(const std::string& path) {
  const OpenFile file(std::fopen(path.c_str(), "rbe"));
  std::string bytes;
  while (file && std::ferror(file.get()) == 0) {
    if (std::feof(file.get()) != 0 || bytes.size() > kMostTextMebibytes << 20) {
      return bytes;
    }
    // Growing by doubling would leave as much again in outgrown copies. Unused pages cost nothing.
    if (bytes.size() == kUsualTextBytes) {
      bytes.reserve((kMostTextMebibytes << 20) + BUFSIZ);
    }
    char block[BUFSIZ];
    bytes.append(block, std::fread(block, 1, sizeof block, file.get()));
  }
  fail(ErrorCode::file, std::generic_category().message(errno));
}

void check_text_size(std::size_t size, std::size_t most_mebibytes) {
  if (size > most_mebibytes << 20) {
    fail(ErrorCode::file, "the file is too long: text may have at most ", most_mebibytes, " MiB");
  }
}

std::string plain_text(std::string_view bytes, std::size_t most_mebibytes) {
  check_text_size(bytes.size(), most_mebibytes);
  if (starts_with(bytes, kByteOrderMark)) {
    bytes.remove_prefix(kByteOrderMark.size());
  }
  const bool is_utf16 = starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff");
  std::string text =
      is_utf16 ? with_unix_line_ends(from_utf16(std::string(bytes))) : with_unix_line_ends(bytes);
  if (text.find('\0') != std::string::npos) {
    fail(ErrorCode::file,
         "the file is binary, or text in an unknown encoding. Save it as UTF-8 text.");
  }
  return text;
}

} // namespace rowflow::detail
