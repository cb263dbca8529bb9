#include "io/checks.hpp"

#include <rowflow/io.hpp>
#include <rowflow/rowflow.hpp>

#include <sys/resource.h>

#include <cmath>
#include <csignal>

namespace rowflow::test {
namespace {

namespace fs = std::filesystem;

/// Makes this process's writes fail past a size, as they do on a full disk.
class FileSizeLimit {
public:
  explicit FileSizeLimit(rlim_t size) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{size, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

private:
  rlimit before_{};
  void (*handler_)(int);
};

TEST_CASE("PNG, TIFF, .npy and netpbm give back exactly what was saved") {
  for (const Format format :
       {Format::gray8, Format::gray16, Format::rgb, Format::rgb48, Format::rgba, Format::rgba64}) {
    const bool has_alpha = format == Format::rgba || format == Format::rgba64;
    for (const char* extension : {".PNG", ".tif", ".TIFF", ".npy", has_alpha ? ".png" : ".pnm"}) {
      const Image saved = noise_image({format, 33, 17});
      const Image loaded = decode(encode(saved, extension));
      CHECK(shape_of(loaded) == shape_of(saved));
      CHECK(levels_of(loaded) == levels_of(saved));
    }
  }
}

TEST_CASE("files hold RGB order and no padding") {
  const auto saved = [](Format format) {
    return levels_of(decode(encode(image_of({format, 1, 1}, {1, 2, 3, 4}), ".png")));
  };
  CHECK(saved(Format::bgr) == Levels{3, 2, 1});
  CHECK(saved(Format::bgra) == Levels{3, 2, 1, 4});
  CHECK(saved(Format::rgbx) == Levels{1, 2, 3});
  CHECK(saved(Format::bgrx) == Levels{3, 2, 1});

  const Image wide = image_of({Format::gray16, 2, 2}, {1, 0x0102, 3, 0x0304});
  CHECK(encode(region(wide.view(), {1, 0, 1, 2}), ".pgm") == "P5\n1 2\n65535\n\1\2\3\4");
  CHECK(encode(image_of({Format::gray8, 1, 1}, {'A'}), ".ppm") == "P6\n1 1\n255\nAAA");
  CHECK(encode(image_of({Format::rgba, 1, 1}, {1, 2, 3, 255}), ".ppm") == "P6\n1 1\n255\n\1\2\3");
}

TEST_CASE("floats come back from TIFF and .npy as they were") {
  std::vector<float> floats{-1.5F, 1e-30F, 7300.25F, HUGE_VALF};
  ImageView image{{Format::grayf32, 4, 1}};
  image.planes[0] = {reinterpret_cast<std::uint8_t*>(floats.data()), sizeof(float) * floats.size()};
  CHECK(floats_of(decode(encode(image, ".tiff"))) == floats);
  CHECK(floats_of(decode(encode(image, ".npy"))) == floats);
}

TEST_CASE("YUV is saved as the RGB that its matrix and range mean") {
  const auto saved = [](ColorMatrix matrix, ColorRange range, const Levels& yuy2) {
    return encode(image_of({Format::yuy2, 1, 1, matrix, range}, yuy2), ".png");
  };
  check_file(saved(ColorMatrix::bt709, ColorRange::standard, {63, 102, 63, 240}), "1x1 rgb",
             {255, 1, 0});
  check_file(saved(ColorMatrix::bt601, ColorRange::standard, {63, 102, 63, 240}), "1x1 rgb",
             {233, 0, 2});
  check_file(saved(ColorMatrix::bt601, ColorRange::full, {16, 128, 16, 128}), "1x1 rgb",
             {16, 16, 16});
}

TEST_CASE("every format is saved with the picture that it shows") {
  const Image colour =
      image_of({Format::rgb, 2, 2}, {200, 90, 40, 200, 90, 40, 200, 90, 40, 200, 90, 40});
  const auto converted = [](const Image& image, Format format) {
    Filter filter(cpu(), Chain::parse("convert(" + std::string(to_string(format)) + ')'),
                  image.info());
    Image result(cpu(), filter.output_info());
    filter.run(image, result);
    return result;
  };
  for (const Format format : all_formats()) {
    CAPTURE(to_string(format));
    const Image image = converted(colour, format);
    const Image loaded = decode(encode(image, ".tiff"));
    CHECK(sample_size(loaded.info().format) == sample_size(format));
    CHECK(Arrays(cpu())
              .compare(converted(loaded, Format::rgb), converted(image, Format::rgb))
              .largest <= (sample_size(format) == 1 ? 0 : 1));
  }
}

TEST_CASE("limited gray and RGB are stretched when saved") {
  for (const char* extension : {".png", ".pnm", ".tiff"}) {
    check_file(
        encode(image_of({Format::gray8, 3, 1, {}, ColorRange::limited}, {16, 126, 235}), extension),
        "3x1 gray8", {0, 128, 255});
    check_file(
        encode(image_of({Format::bgr, 1, 1, {}, ColorRange::limited}, {16, 126, 235}), extension),
        "1x1 rgb", {255, 128, 0});
  }
}

TEST_CASE("fewer bits are stated in netpbm, and scaled to white elsewhere") {
  ImageInfo info{Format::gray16, 3, 1};
  info.bits = 10;
  const Image image = image_of(info, {1, 512, 1023});
  CHECK(encode(image, ".pgm") == "P5\n3 1\n1023\n" + bytes({0, 1, 2, 0, 3, 255}));
  for (const char* extension : {".png", ".tiff", ".npy"}) {
    check_file(encode(image, extension), "3x1 gray16", {64, 32800, 65535});
  }
  check_file(encode(image_of(info, {0, 1024, 65535}), ".pgm"), "3x1 gray16", {0, 1023, 1023}, 10);

  info = {Format::rgba64, 1, 1};
  info.bits = 12;
  check_file(encode(image_of(info, {0, 1, 4095, 30000}), ".png"), "1x1 rgba64",
             {0, 16, 65535, 30000});
  info = {Format::gray8, 2, 1};
  info.bits = 4;
  check_file(encode(image_of(info, {1, 15}), ".pgm"), "2x1 gray8", {17, 255});
}

TEST_CASE("an image that a file type cannot hold is refused and leaves nothing") {
  const Scratch scratch;
  const auto save_as = [&](Format format, const char* name) {
    save(noise_image({format, 2, 2}), scratch.path(name));
  };
  CHECK_THROWS_WITH(save_as(Format::gray16, "a.jpg"), mentions("16 bits"));
  CHECK_THROWS_WITH(save_as(Format::rgba, "a.jpg"), mentions("transparency"));
  CHECK_THROWS_WITH(save_as(Format::rgba64, "a.ppm"), mentions("transparency"));
  CHECK_THROWS_WITH(save_as(Format::rgb, "a.pgm"), mentions("colour"));
  CHECK_THROWS_WITH(save_as(Format::yuy2, "a.pgm"), mentions("colour"));
  for (const char* name : {"a.png", "a.jpg", "a.pgm"}) {
    CHECK_THROWS_WITH(save(Image(cpu(), {Format::grayf32, 2, 2}), scratch.path(name)),
                      mentions("Save it as .tiff or .npy"));
  }
  CHECK_THROWS_WITH(save_as(Format::gray8, "a.gif"), mentions("must end in .png"));
  CHECK_THROWS_WITH(save(noise_image({Format::gray8, 65535, 1}), scratch.path("a.jpg")),
                    mentions("65500"));

  Image image = noise_image({Format::gray8, 2, 2});
  ImageView on_gpu = image.view();
  on_gpu.memory = Memory::device;
  CHECK_THROWS_WITH(save(on_gpu, scratch.path("a.png")), mentions("device memory"));
  CHECK(scratch.names().empty());
}

TEST_CASE("a write that fails leaves the older file and no other") {
  // The small file fails only when it is flushed.
  const int side = GENERATE(16, 128);
  const std::string name = GENERATE("a.png", "a.jpg", "a.ppm", "a.tiff", "a.npy");
  const Scratch scratch;
  scratch.write(name, "older");
  const auto save_to_full_disk = [&] {
    const FileSizeLimit limit(100);
    save(noise_image({Format::rgb, side, side}), scratch.path(name));
  };
  CHECK_THROWS_WITH(save_to_full_disk(), mentions(name + "': File too large"));
  CHECK(scratch.names() == Names{name});
  CHECK(scratch.read(name) == "older");
}

TEST_CASE("saving over a file keeps its permissions and links to it") {
  const Scratch scratch;
  scratch.write("real.pgm", "older");
  const fs::perms private_to_owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(scratch.path("real.pgm"), private_to_owner);
  fs::create_symlink("real.pgm", scratch.path("link.pgm"));
  save(image_of({Format::gray8, 1, 1}, {'A'}), scratch.path("link.pgm"));
  CHECK(fs::is_symlink(scratch.path("link.pgm")));
  CHECK(scratch.read("real.pgm") == "P5\n1 1\n255\nA");
  CHECK(fs::status(scratch.path("real.pgm")).permissions() == private_to_owner);
}

TEST_CASE("saving can be told to leave a name that is taken") {
  const Scratch scratch;
  const Image image = image_of({Format::gray16, 1, 1}, {0x4141});
  const TensorInfo tensor{TensorLayout::hwc, TensorType::f16, 1, 1, 1};
  scratch.write("old.pgm", "older");
  fs::create_symlink("old.pgm", scratch.path("link.pgm"));
  fs::create_symlink("none.pgm", scratch.path("dangling.pgm"));
  for (const char* name : {"old.pgm", "link.pgm", "dangling.pgm"}) {
    CHECK_THROWS_WITH(save(image, scratch.path(name), IfExists::fail), mentions("File exists"));
    CHECK_THROWS_WITH(save_tensor(tensor, image, scratch.path(name), IfExists::fail),
                      mentions("File exists"));
  }
  save(image, scratch.path("new.pgm"), IfExists::fail);
  CHECK(scratch.read("new.pgm") == "P5\n1 1\n65535\nAA");
  CHECK(scratch.read("old.pgm") == "older");
  CHECK(scratch.names() == Names{"dangling.pgm", "link.pgm", "new.pgm", "old.pgm"});
}

TEST_CASE("a path that cannot be used is named with the reason") {
  const Scratch scratch;
  scratch.write("folder.png/empty.jpg", "");
  const Image image = noise_image({Format::gray8, 1, 1});
  CHECK_THROWS_WITH(scratch.load("none.png"), mentions("none.png': No such file"));
  CHECK_THROWS_WITH(scratch.load("folder.png"), mentions("Is a directory"));
  CHECK_THROWS_WITH(scratch.load("folder.png/empty.jpg"), mentions("the file is empty"));
  CHECK_THROWS_WITH(save(image, scratch.path("none/a.png")), mentions("a.png': No such file"));
  CHECK_THROWS_WITH(save(image, scratch.path("folder.png")), mentions("not a regular file"));
}

TEST_CASE("A tensor is saved only from its own elements") {
  const Scratch folder;
  const TensorInfo tensor{TensorLayout::hwc, TensorType::f16, 3, 2, 1};
  save_tensor(tensor, image_of({Format::gray16, 6, 1}, {1, 2, 3, 4, 5, 6}), folder.path("a.npy"));
  CHECK_THAT(folder.read("a.npy"),
             mentions("'<f2', 'fortran_order': False, 'shape': (1, 1, 2, 3)"));
  CHECK(folder.read("a.npy").substr(128) == bytes({1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0}));
  CHECK_THROWS_WITH(save_tensor(tensor, noise_image({Format::gray16, 2, 3}), folder.path("b.npy")),
                    mentions("not that tensor's"));
  CHECK_THROWS_WITH(
      save_tensor(tensor, tensor_view(tensor, nullptr, Memory::host), folder.path("b.npy")),
      mentions("needs an address, and a pitch of at least 12 bytes"));
  CHECK(folder.names() == Names{"a.npy"});
}

} // namespace
} // namespace rowflow::test
