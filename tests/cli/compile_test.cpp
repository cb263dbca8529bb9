#include "cli/command.hpp"
#include "support/catch.hpp"

namespace rowflow::test {
namespace {

/// A transposition is one small kernel.
constexpr const char* kCompileTranspose = "rowflow compile transpose --format gray8 --arch sm_87 ";

bool can_compile_kernels() {
  const Result result = shell(Scratch(), "rowflow doctor");
  if (result.out.find("ok       NVRTC") == std::string::npos) {
    skip("there is no NVRTC");
    return false;
  }
  return true;
}

void check_compile_fails(const std::string& command, int status, const std::string& text) {
  CAPTURE(command);
  const Scratch folder;
  folder.write("file", "");
  const Result result = shell(folder, command);
  CHECK(result.status == status);
  CHECK_THAT(result.err, mentions(text));
  CHECK(folder.names() == Names{"file"});
}

} // namespace

TEST_CASE("compile makes a graph's kernels, and others for a further input of another format") {
  if (!can_compile_kernels()) {
    return;
  }
  const Scratch folder;
  const std::string command = "rowflow compile 'r = input(right); mask(r)' --format gray8 --size "
                              "63x48 --arch sm_87 -o kernels";
  CHECK(shell(folder, command).status == 0);
  const std::size_t alike = folder.names("kernels").size();
  CHECK(alike > 0);
  CHECK(shell(folder, command + " --input right=gray16:63x48").status == 0);
  CHECK(folder.names("kernels").size() > alike);
}

TEST_CASE("compile fills a folder for each format and architecture, with no driver") {
  if (!can_compile_kernels()) {
    return;
  }
  const Scratch folder;
  const std::string command = "umask 022; ROWFLOW_CUDA_DRIVER=./none rowflow compile --arch sm_87 "
                              "--arch sm_80 --format gray8 transpose --format NV12 -o a/b";
  const Result first = shell(folder, command);
  CHECK(first.status == 0);
  CHECK_THAT(first.out, mentions("sm_87, gray8 of any size: 1 kernel, 1 new\n"
                                 "sm_87, nv12 of any size: 2 kernels, 1 new\n"
                                 "sm_80, gray8 of any size: 1 kernel, 1 new\n") &&
                            mentions("ROWFLOW_KERNEL_DIR"));
  const Names names = folder.names("a/b");
  CHECK(names.size() == 4);
  // A service runs as another user.
  CHECK(shell(folder, "stat -c %a a/b a/b/* | uniq").out == "755\n644\n");

  CHECK_THAT(shell(folder, command).out, mentions("2 kernels, 0 new") && !mentions("1 new"));
  CHECK(folder.names("a/b") == names);
}

TEST_CASE("compile takes several sizes") {
  if (can_compile_kernels()) {
    CHECK_THAT(
        shell(Scratch(), std::string(kCompileTranspose) + "--size 64x48 --size 9x9 -o k").out,
        mentions("64x48 gray8: 1 kernel, 1 new\nsm_87, 9x9 gray8: 1 kernel, 0 new\n"));
  }
}

TEST_CASE("compile refuses a wrong call") {
  const std::string compile = kCompileTranspose;
  check_compile_fails(compile, 2, "--out-dir");
  check_compile_fails("rowflow compile blur --format gray8 -o k", 2, "--arch");
  check_compile_fails("rowflow compile blur --arch sm_87 -o k", 2, "--format");
  check_compile_fails(compile + "--arch orin -o k", 2, "sm_87 for Orin");
  check_compile_fails(compile + "--format grey -o k", 2, "grey");
  check_compile_fails(compile + "--size 640 -o k", 2, "WIDTHxHEIGHT");
}

TEST_CASE("compile says why it cannot, and leaves nothing") {
  if (!can_compile_kernels()) {
    return;
  }
  const std::string compile = kCompileTranspose;
  const std::string crop = "rowflow compile 'crop(0, 0, 99, 99)' --format gray8 --arch sm_87 -o k";
  check_compile_fails(crop, 2, "--size WxH");
  check_compile_fails(crop + " --size 64x64", 1, "on 64x64 gray8");
  check_compile_fails("rowflow compile blur --format gray8 --arch sm_53 -o k", 2, "sm_70 or newer");
  check_compile_fails("rowflow compile blur --format gray8 --arch sm_999 -o k", 1, "sm_999");
  check_compile_fails(compile + "--cuda 10 -o k", 2, "CUDA 10");
  check_compile_fails("ROWFLOW_NVRTC=./none " + compile + "-o k", 1, "ROWFLOW_NVRTC");
  check_compile_fails(compile + "-o file/k", 1, "cannot make the folder");
}

} // namespace rowflow::test
