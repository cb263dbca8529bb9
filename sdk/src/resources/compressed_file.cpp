// gzip through zlib, and NumPy's zip archives through minizip.

#include "resources/document.hpp"

#include <minizip/unzip.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <new>

namespace rowflow::detail {
namespace {

constexpr std::size_t kInflatedBlockBytes = 1 << 14;

class ZipArchive {
public:
  /// `bytes` must outlive it.
  explicit ZipArchive(const std::string& bytes) : zip_(nullptr, unzClose) {
    zlib_filefunc64_def functions{};
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = [](voidpf /*opaque*/, const void* name, int /*mode*/) -> voidpf {
      const auto& contents = *static_cast<const std::string*>(name);
      return fmemopen(const_cast<char*>(contents.data()), contents.size(), "rb");
    };
    errno = 0;
    zip_.reset(unzOpen2_64(&bytes, &functions));
    check(zip_ ? UNZ_OK : errno == ENOMEM ? UNZ_INTERNALERROR : UNZ_BADZIPFILE);
  }

  struct Member {
    std::string name;
    std::uint64_t size;
    unz64_file_pos place;
  };

  std::vector<Member> members() {
    constexpr std::size_t kMostMembers = 4096;
    std::vector<Member> members;
    for (int status = unzGoToFirstFile(zip_.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(zip_.get())) {
      check(status);
      if (members.size() == kMostMembers) {
        fail(ErrorCode::file, "the archive has more than ", kMostMembers, " members");
      }
      unz_file_info64 info{};
      std::array<char, 256> name{};
      check(unzGetCurrentFileInfo64(zip_.get(), &info, name.data(), name.size() - 1, nullptr, 0,
                                    nullptr, 0));
      members.push_back({name.data(), info.uncompressed_size, {}});
      check(unzGetFilePos64(zip_.get(), &members.back().place));
    }
    return members;
  }

  /// It grows as bytes come, since the size that an archive states may be false.
  std::string read(const Member& member, std::uint64_t most_bytes) {
    check(unzGoToFilePos64(zip_.get(), &member.place));
    check(unzOpenCurrentFile(zip_.get()));
    std::string bytes;
    std::array<char, kInflatedBlockBytes> block{};
    while (bytes.size() < std::min(most_bytes, member.size)) {
      const int count = unzReadCurrentFile(zip_.get(), block.data(), block.size());
      check(count > 0 ? UNZ_OK : count < 0 ? count : UNZ_BADZIPFILE);
      bytes.append(block.data(), count);
    }
    check(unzCloseCurrentFile(zip_.get())); // It compares the checksum of a whole member.
    return bytes;
  }

private:
  static void check(int status) {
    if (status == UNZ_INTERNALERROR || status == Z_MEM_ERROR) {
      throw std::bad_alloc();
    }
    if (status != UNZ_OK) {
      fail(ErrorCode::file, "the .npz archive is truncated or damaged");
    }
  }

  std::unique_ptr<void, int (*)(unzFile)> zip_;
};

/// A string, such as the name of a lens's model, has one byte a character or four.
std::string npy_string(const NpyHeader& header, std::string_view file) {
  std::string text(file.substr(header.data_offset));
  text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
  return text;
}

Entry npz_entry(const SharedBytes& archive, const ZipArchive::Member& member,
                std::string_view start) {
  constexpr std::uint64_t kMostArrayBytes = std::uint64_t{1} << 31;
  Entry entry{member.name.substr(0, member.name.size() - 4)};
  NpyHeader header;
  try {
    header = parse_npy_header(start);
  } catch (const Error& error) {
    // Records, which nothing here reads, must not spoil the arrays beside them.
    entry.words.push_back({error.what()});
    return entry;
  }
  if (starts_with(header.element(), "U") || starts_with(header.element(), "S")) {
    entry.words.push_back({npy_string(header, start.substr(0, header.data_offset + 256))});
    return entry;
  }
  const auto load = [archive, member, header] {
    check_array(header, member.size);
    if (member.size > kMostArrayBytes) {
      fail(ErrorCode::file, excerpt(member.name), " is too large. An array may have 2 GiB");
    }
    auto bytes =
        std::make_shared<const std::string>(ZipArchive(*archive).read(member, member.size));
    return NumberArray(header, std::move(bytes));
  };
  entry.array = std::make_shared<const StoredArray>(StoredArray{header.type, header.shape, load});
  return entry;
}

} // namespace

Entry parse_npz(const SharedBytes& bytes) {
  ZipArchive archive(*bytes);
  Entry root;
  for (const ZipArchive::Member& member : archive.members()) {
    if (member.name.size() > 4 && member.name.substr(member.name.size() - 4) == ".npy") {
      root.members.push_back(npz_entry(bytes, member, archive.read(member, kInflatedBlockBytes)));
    }
  }
  if (root.members.empty()) {
    fail(ErrorCode::file, "it is a zip archive with no NumPy arrays. Unpack it first.");
  }
  return root;
}

std::string gunzip(std::string_view bytes, std::size_t most_bytes) {
  check_text_size(bytes.size(), most_bytes >> 20);
  z_stream stream{};
  constexpr int kWithGzipHeader = 16;
  if (inflateInit2(&stream, MAX_WBITS + kWithGzipHeader) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ender(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  std::string contents;
  std::array<char, kInflatedBlockBytes> block{};
  while (contents.size() <= most_bytes) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) {
      throw std::bad_alloc();
    }
    if (status != Z_OK && status != Z_STREAM_END) {
      fail(ErrorCode::file, "the gzip file is truncated or damaged");
    }
    contents.append(block.data(), block.size() - stream.avail_out);
    if (status == Z_STREAM_END) {
      if (!starts_with(bytes.substr(bytes.size() - stream.avail_in), kGzipMagic)) {
        break;
      }
      inflateReset(&stream); // Another part was appended.
    }
  }
  return contents;
}

} // namespace rowflow::detail
