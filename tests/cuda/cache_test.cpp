#include "backends/cuda/cache/cubins.hpp"
#include "cuda/fake_driver.hpp"
#include "cuda/scratch_folder.hpp"
#include "support/catch.hpp"
#include "support/child_process.hpp"
#include "support/scoped_variable.hpp"

#include <rowflow/rowflow.hpp>

#include <sys/resource.h>
#include <sys/stat.h>

#include <fstream>
#include <iterator>

namespace rowflow::test {
namespace {

namespace fs = std::filesystem;
using detail::KernelCache;
using detail::cuda::build_kernels;

std::string kernel(int value) {
  return "extern \"C\" __global__ void k(int* p) { *p = " + std::to_string(value) + "; }";
}

std::ptrdiff_t files_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

/// Past it a write raises SIGXFSZ, or where that is ignored fails as on a full disk.
void limit_file_size(rlim_t bytes) {
  const rlimit no_core{0, 0};
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_FSIZE, &limit);
}

void age_all_files(const fs::path& folder, int hours = 1) {
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    fs::last_write_time(file, file.last_write_time() - std::chrono::hours(hours));
  }
}

} // namespace

TEST_CASE("The cache compiles a kernel once for each source and architecture") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path / "made on demand");
  const auto first = build_kernels({kernel(1), kernel(2), kernel(1)}, 87, cache);
  CHECK(first.compiled == 2);
  CHECK(first.of[0] == first.of[2]);
  CHECK(first.of[0] != first.of[1]);

  const auto again = build_kernels({kernel(2), kernel(1)}, 87, cache);
  CHECK(again.compiled == 0);
  CHECK(again.of == std::vector{first.of[1], first.of[0]});
  CHECK(build_kernels({kernel(1)}, 90, cache).compiled == 1);
  CHECK(files_in(folder.path / "made on demand") == 3);
}

TEST_CASE("A damaged cache entry is rebuilt") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path);
  const std::string right = build_kernels({kernel(1)}, 87, cache).of[0];
  const fs::path entry = *fs::directory_iterator(folder.path);
  SECTION("emptied") { fs::resize_file(entry, 0); }
  SECTION("cut short") { fs::resize_file(entry, fs::file_size(entry) - 1); }
  SECTION("with one byte changed") {
    std::fstream file(entry, std::ios::in | std::ios::out | std::ios::binary);
    const auto flipped = static_cast<char>(~file.seekg(-100, std::ios::end).peek());
    file.seekp(-100, std::ios::end).put(flipped);
  }
  const auto rebuilt = build_kernels({kernel(1)}, 87, cache);
  CHECK(rebuilt.compiled == 1);
  CHECK(rebuilt.of[0] == right);
  CHECK(build_kernels({kernel(1)}, 87, cache).compiled == 0);
}

TEST_CASE("An entry for another key is a miss") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path);
  REQUIRE(cache.store("one", "code"));
  fs::copy_file(cache.file_for("one"), cache.file_for("two"));
  CHECK(cache.find("one") == "code");
  CHECK_FALSE(cache.find("two"));
}

TEST_CASE("A cache that cannot be written only costs time") {
  const ScratchFolder folder;
  std::ofstream(folder.path) << "a file where the folder should be";
  for (const KernelCache& cache : {KernelCache(folder.path), KernelCache("")}) {
    for (int attempt = 0; attempt < 2; ++attempt) {
      const auto built = build_kernels({kernel(1)}, 87, cache);
      CHECK(built.compiled == 1);
      CHECK(built.of[0].substr(1, 3) == "ELF");
    }
  }
}

TEST_CASE("A read-only cache gives what it has, and takes nothing") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path);
  REQUIRE(cache.store("old", "code"));
  constexpr uid_t kUser = 60001; // Root could write to it anyway.
  if (geteuid() == 0 && chown(folder.path.c_str(), kUser, kUser) != 0) {
    skip("root cannot act as another user here");
    return;
  }
  fs::permissions(cache.file_for("old"), fs::perms{0444});
  fs::permissions(folder.path, fs::perms{0555});
  ChildProcess user([&] {
    fs::current_path(folder.path); // The folders above it may be private.
    const KernelCache here(".");
    return (geteuid() != 0 || setuid(kUser) == 0) && !here.store("new", "code") &&
           here.find("old") == "code";
  });
  CHECK(user.wait() == 0);
  fs::permissions(folder.path, fs::perms::owner_all);
  CHECK(files_in(folder.path) == 1);
}

TEST_CASE("The cache lies where the environment says, and with no HOME nowhere") {
  const ScopedVariable no_named("ROWFLOW_CACHE_DIR", std::nullopt);
  const ScopedVariable invalid_caches("XDG_CACHE_HOME", "relative");
  const ScopedVariable no_home("HOME", std::nullopt);
  CHECK(KernelCache::default_folder().empty());
  const ScopedVariable home("HOME", "/home/a b");
  CHECK(KernelCache::default_folder() == "/home/a b/.cache/rowflow");
  const ScopedVariable caches("XDG_CACHE_HOME", "/caches");
  CHECK(KernelCache::default_folder() == "/caches/rowflow");
  const ScopedVariable named("ROWFLOW_CACHE_DIR", "mine");
  CHECK(KernelCache::default_folder() == "mine");
}

TEST_CASE("A full disk leaves the cache as it was") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path);
  REQUIRE(cache.store("key", "old"));
  const std::size_t size = GENERATE(2000, 100000); // In stdio's buffer, and past it.
  ChildProcess writer([&] {
    std::signal(SIGXFSZ, SIG_IGN);
    limit_file_size(1000);
    return !cache.store("key", std::string(size, 'n'));
  });
  CHECK(writer.wait() == 0);
  CHECK(cache.find("key") == "old");
  CHECK(files_in(folder.path) == 1);
}

TEST_CASE("A process killed while it writes an entry leaves none, and its draft goes in time") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path, 2500);
  const std::string code(2000, 'c');
  ChildProcess writer([&] {
    std::signal(SIGXFSZ, SIG_DFL);
    limit_file_size(1000);
    return cache.store("key", code);
  });
  REQUIRE(writer.wait() == -SIGXFSZ);
  REQUIRE(files_in(folder.path) == 1);
  CHECK_FALSE(cache.find("key"));

  CHECK(cache.store("key", code));
  CHECK(cache.find("key") == code);
  CHECK(files_in(folder.path) == 1);
}

TEST_CASE("Processes that store the same kernel always find a whole one") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path);
  const std::string code(50000, 'c');
  const auto store_and_find = [&] {
    bool is_whole = true;
    for (int round = 0; round < 100; ++round) {
      is_whole = is_whole && cache.store("key", code) && cache.find("key") == code;
    }
    return is_whole;
  };
  ChildProcess first(store_and_find);
  ChildProcess second(store_and_find);
  CHECK(first.wait() == 0);
  CHECK(second.wait() == 0);
  CHECK(files_in(folder.path) == 1);
}

TEST_CASE("Two processes that compile one chain both run it, and leave it whole for a third") {
  const ScratchFolder folder;
  const ScopedVariable cache("ROWFLOW_CACHE_DIR", folder.path);
  FakeDriver driver;
  const Device device = driver.open();
  const auto run_chain = [&] {
    const ImageInfo info{Format::gray8, 33, 17};
    Filter(device, Chain::parse("invert"), info)
        .run(Image(device, info), Image(device, info).view());
    return driver.launches.size() == 1;
  };
  ChildProcess first(run_chain);
  ChildProcess second(run_chain);
  CHECK(first.wait() == 0);
  CHECK(second.wait() == 0);
  const ScopedVariable no_nvrtc("ROWFLOW_NVRTC", folder.path / "none");
  CHECK(run_chain());
}

TEST_CASE("An entry that another user could have written is not trusted") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path);
  const mode_t usual = umask(0);
  cache.store("key", "code");
  umask(usual);
  REQUIRE(cache.find("key") == "code");

  const fs::path entry = cache.file_for("key");
  SECTION("in its group") { fs::permissions(entry, fs::perms::group_write, fs::perm_options::add); }
  SECTION("outside it") { fs::permissions(entry, fs::perms::others_write, fs::perm_options::add); }
  SECTION("by putting a link there") {
    fs::rename(entry, folder.path / "elsewhere");
    fs::create_symlink("elsewhere", entry);
  }
  SECTION("or a pipe") {
    fs::remove(entry);
    REQUIRE(mkfifo(entry.c_str(), 0600) == 0);
  }
  CHECK_FALSE(cache.find("key"));
  CHECK(cache.store("key", "right"));
  CHECK(cache.find("key") == "right");
}

TEST_CASE("An entry of root's is trusted, and one of any other user's is not") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path);
  REQUIRE((cache.store("root's", "code") && cache.store("other's", "code")));
  constexpr uid_t kOther = 60001;
  if (geteuid() != 0 || chown(cache.file_for("other's").c_str(), kOther, kOther) != 0) {
    skip("only root can give a file away");
    return;
  }
  CHECK_FALSE(cache.find("other's"));
  for (const fs::path& path : {folder.path, cache.file_for("root's")}) {
    fs::permissions(path, fs::perms{0755});
  }
  ChildProcess reader([&] {
    fs::current_path(folder.path); // The folders above it may be private.
    return setuid(kOther + 1) == 0 && KernelCache(".").find("root's") == "code";
  });
  CHECK(reader.wait() == 0);
}

TEST_CASE("A cache at its limit drops what is unused for the longest, and nothing of the user's") {
  const ScratchFolder folder;
  const KernelCache cache(folder.path, 3500);
  const std::string code(1000, 'c');
  fs::create_directory(folder.path);
  for (const char* name : {"notes", "0123456789abcdef.txt", "sm_87-0123456789abcdef.kernel"}) {
    std::ofstream(folder.path / name) << std::string(5000, 'u');
  }
  for (const char* key : {"first", "second", "third"}) {
    REQUIRE(cache.store(key, code));
    age_all_files(folder.path);
  }
  REQUIRE(cache.find("first"));
  REQUIRE(cache.store("fourth", code));
  CHECK_FALSE(cache.find("second"));
  CHECK((cache.find("first") && cache.find("third") && cache.find("fourth")));
  CHECK(files_in(folder.path) == 6);

  age_all_files(folder.path, -100);
  REQUIRE(cache.store("after the clock went back", code));
  CHECK(cache.find("after the clock went back"));
  CHECK(files_in(folder.path) == 6);
}

} // namespace rowflow::test
