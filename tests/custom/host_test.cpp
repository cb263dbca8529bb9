// The machine's compiler, its errors and the cache of what it makes.

#include "custom/code.hpp"
#include "custom_examples.hpp"
#include "support/child_process.hpp"
#include "support/compiler.hpp"
#include "support/scoped_variable.hpp"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace rowflow::test {
namespace {

namespace fs = std::filesystem;

constexpr ImageInfo kPair{Format::gray8, 2, 1};
constexpr const char* kHalving = "float filter(Pixel in, float by = 2) { return in() / by; }";

/// How many files a new filter compiles. It must also work.
int compiles_of_halving(const std::string& code = kHalving) {
  const Chain chain = with_code(code, "custom(a.cu) | custom(b.cu, by=1)");
  const Filter filter(open_cpu(1), chain, kPair);
  CHECK(filtered(reference_device(), chain, make_image(kPair, {8, 3})) == Samples{4, 2});
  return filter.compiles();
}

std::string compile_errors(const std::string& code, const std::string& chain = "custom(mine.cu)") {
  return refusal([&] { Filter(open_cpu(1), with_code(code, chain), kPair); },
                 ErrorCode::invalid_chain);
}

std::string usual_compiler() {
  const char* named = std::getenv("CXX");
  return named != nullptr && *named != 0 ? named : "c++";
}

int mapped_libraries() {
  std::ifstream maps("/proc/self/maps");
  int count = 0;
  for (std::string line; std::getline(maps, line);) {
    count += line.find("rowflow-custom") != std::string::npos ? 1 : 0;
  }
  return count;
}

} // namespace

TEST_CASE("with no compiler, the CPU back ends name the cure, and a stream still has its delay") {
  const std::string compiler = GENERATE("no-such-compiler", "false", "true");
  const ScopedVariable variable("CXX", compiler);
  const ImageInfo info{Format::gray8, 8, 8};
  const Chain chain = with_code(kUnsharp);
  const char* cure = "Install g++ or clang++, or set CXX";
  CHECK_REFUSED(Filter(reference_device(), chain, info), unavailable, cure);
  CHECK_REFUSED(Filter(open_cpu(1), chain, info), unavailable, compiler);
  CHECK_REFUSED(RowStream(open_cpu(1), chain, info), unavailable, cure);

  RowStream stream(reference_device(), chain, info);
  CHECK(stream.radius() == 1);
  CHECK_REFUSED(stream.commit(stream.acquire(8).info.height), unavailable, cure);
}

TEST_CASE("the CPU's compile errors show the user's file and line, and nothing of ours") {
  if (!can_run_custom()) {
    return;
  }
  const std::string message = compile_errors(
      "#include <math.h>\r\nfloat filter(Pixel in) {\r\n  return in() * gian;\r\n}\r\n",
      "blur | custom('my \"best\".cu')");
  CHECK_THAT(message, mentions("my \"best\".cu:3: error") && mentions("'gian'") &&
                          mentions("return in() * gian;"));
  CHECK_THAT(message, !mentions("stdin") && !mentions("pass.cu") && !mentions("custom-"));
  CHECK_THAT(compile_errors("float filter(Pixel in) {\n if (in.x > 1) return 0;\n}"),
             mentions("mine.cu:3: error"));
  CHECK_THAT(compile_errors("float filter(Pixel in) {\n return std::sqrt(in()); }"),
             mentions("mine.cu:2: error"));
  CHECK_THAT(compile_errors("float filter(Pixel in) {\n return M_PI(1); }"),
             mentions("mine.cu:2: error"));
  CHECK_THAT(
      compile_errors("float absent(float);\nfloat filter(Pixel in) { return absent(in()); }"),
      mentions("mine.cu") && mentions("absent"));
}

TEST_CASE("a file is compiled once for its text and its compiler, into a private cache") {
  if (!can_run_custom()) {
    return;
  }
  const Scratch folder;
  fs::create_directory(folder.path("a b"));
  const ScopedVariable cache("ROWFLOW_CACHE_DIR", folder.path("cache"));
  const ScopedVariable temporary("TMPDIR", folder.path("a b"));
  CHECK(compiles_of_halving() == 1);
  CHECK(compiles_of_halving() == 0);
  CHECK(folder.names("a b").empty());
  CHECK(fs::status(folder.path("cache")).permissions() == fs::perms::owner_all);
  REQUIRE(folder.names("cache").size() == 1);

  const std::string entry = "cache/" + folder.names("cache").front();
  std::string bytes = folder.read(entry);
  bytes.back() ^= 1;
  folder.write(entry, bytes);
  CHECK(compiles_of_halving() == 1);
  fs::permissions(folder.path(entry), fs::perms::others_write, fs::perm_options::add);
  CHECK(compiles_of_halving() == 1);
  CHECK(compiles_of_halving() == 0);

  CHECK(compiles_of_halving(std::string("// Edited.\n") + kHalving) == 1);
  const ScopedVariable other("CXX", usual_compiler() + " -pipe");
  CHECK(compiles_of_halving() == 1);
}

TEST_CASE("with no cache, new parameters still compile nothing, and code goes with its last user") {
  if (!can_run_custom()) {
    return;
  }
  const ScopedVariable cache("ROWFLOW_CACHE_DIR", "/dev/null/cache");
  for (const Device* device : {&reference_device(), &cpu_devices().back()}) {
    CHECK(mapped_libraries() == 0);
    Filter filter(*device, with_code(kHalving), kPair);
    CHECK(mapped_libraries() > 0);
    const ScopedVariable none("CXX", "no-such-compiler");
    filter.set("custom", "by", 4);
    Image image = make_image(kPair, {8, 200});
    filter.run(image, image);
    CHECK(samples_of(image) == Samples{2, 50});
    CHECK(filter.compiles() == 1);
  }
  RowStream stream(open_cpu(1), with_code(kHalving), kPair);
  CHECK(stream.compiles() == 1);
}

TEST_CASE("a program that ignores its children can compile") {
  if (!can_run_custom()) {
    return;
  }
  const ScopedVariable cache("ROWFLOW_CACHE_DIR", "/dev/null/cache");
  ChildProcess child([] {
    std::signal(SIGCHLD, SIG_IGN);
    return filtered(reference_device(), with_code(kHalving), make_image(kPair, {8})) ==
               Samples{4, 4} &&
           compile_errors("float filter(Pixel in) { oops }").find("mine.cu:1: error") !=
               std::string::npos;
  });
  CHECK(child.wait() == 0);
}

} // namespace rowflow::test
