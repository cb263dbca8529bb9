#include "image/views.hpp"
#include "sdk/checks.hpp"

#include <set>
#include <utility>

namespace rowflow::test {
namespace {

/// Bytes in a row, and rows, of each plane.
using Planes = std::vector<std::pair<std::size_t, int>>;

Planes planes_of(const ImageInfo& info) {
  Planes planes;
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    planes.emplace_back(row_bytes(info, plane), plane_height(info, plane));
  }
  return planes;
}

std::set<const std::uint8_t*> bytes_of(const ConstImageView& view) {
  std::set<const std::uint8_t*> bytes;
  for (int y = 0; y < view.info.height; ++y) {
    for (int x = 0; x < view.info.width; ++x) {
      bytes.insert(view.planes[0].row(y) + x);
    }
  }
  return bytes;
}

} // namespace

TEST_CASE("a region is taken of whatever holds a frame, and is writable if that is") {
  Image image(Device::open(Backend::reference), {Format::gray8, 2, 1});
  const Rect right{1, 0, 1, 1};
  *region(image, right).planes[0].data = 9;
  CHECK(*region(std::as_const(image), right).planes[0].data == 9);
  static_assert(std::is_same_v<decltype(region(std::as_const(image), right)), ConstImageView>);
  static_assert(std::is_same_v<decltype(region(std::declval<Lease>(), right)), ConstImageView>);
  static_assert(std::is_same_v<decltype(region(std::declval<WriteLease>(), right)), ImageView>);
}

TEST_CASE("formats are named as in GStreamer") {
  for (const Format format : all_formats()) {
    CHECK(parse_format(to_string(format)) == format);
  }
  CHECK(parse_format("NV12") == Format::nv12);
  CHECK(parse_format("BGRx") == Format::bgrx);
  CHECK(parse_format("GRAY16_LE") == Format::gray16);
  CHECK(parse_format("RGBA64_LE") == Format::rgba64);
  CHECK_REFUSED(parse_format("GRAY16_BE"), invalid_argument, "unknown format 'GRAY16_BE'");
  CHECK_REFUSED(parse_format("grey8"), invalid_argument, "Did you mean 'gray8'?");
  CHECK_REFUSED(to_string(static_cast<Format>(-1)), invalid_argument, "not a rowflow::Format");
}

TEST_CASE("chroma sides round up") {
  const std::vector<std::pair<std::vector<Format>, Planes>> expected{
      {{Format::gray8}, {{5, 3}}},
      {{Format::gray16}, {{10, 3}}},
      {{Format::nv12, Format::nv21}, {{5, 3}, {6, 2}}},
      {{Format::i420, Format::yv12}, {{5, 3}, {3, 2}, {3, 2}}},
      {{Format::y42b}, {{5, 3}, {3, 3}, {3, 3}}},
      {{Format::y444}, {{5, 3}, {5, 3}, {5, 3}}},
      {{Format::yuy2, Format::uyvy}, {{12, 3}}},
      {{Format::rgb, Format::bgr}, {{15, 3}}},
      {{Format::grayf32, Format::rgba, Format::bgra, Format::rgbx, Format::bgrx}, {{20, 3}}},
      {{Format::rgb48}, {{30, 3}}},
      {{Format::rgba64}, {{40, 3}}}};
  for (const auto& family : expected) {
    for (const Format format : family.first) {
      CAPTURE(to_string(format));
      CHECK(planes_of({format, 5, 3}) == family.second);
    }
  }
  CHECK_REFUSED(row_bytes({Format::nv12, 2, 2}, 2), invalid_argument, "nv12 has no plane 2");
}

TEST_CASE("a frame past the limits is refused before it is allocated") {
  CHECK_NOTHROW(validate({Format::rgba64, 65535, 16384}));
  CHECK_NOTHROW(validate({Format::gray8, 32768, 32768}));
  const Device& device = reference_device();
  CHECK_REFUSED(Image(device, {Format::gray8, 0, 1}), invalid_argument, "0x1 is empty");
  CHECK_REFUSED(Image(device, {Format::gray8, 1, -1}), invalid_argument, "is empty");
  CHECK_REFUSED(Image(device, {Format::gray8, 65536, 1}), limit_exceeded, "65535 pixels a side");
  CHECK_REFUSED(Image(device, {Format::gray8, 32768, 32769}), limit_exceeded, "too large");
  CHECK_REFUSED(Filter(device, Chain::parse("blur"), {Format::rgba64, 65535, 65535}),
                limit_exceeded, "too large");
}

TEST_CASE("a frame whose colours are described by a stray number is refused") {
  const auto with = [](auto ImageInfo::*field) {
    ImageInfo info{Format::nv12, 2, 2};
    info.*field = static_cast<std::decay_t<decltype(info.*field)>>(7);
    return info;
  };
  CHECK_REFUSED(validate(with(&ImageInfo::matrix)), invalid_argument,
                "7 is not a rowflow::ColorMatrix");
  CHECK_REFUSED(validate(with(&ImageInfo::range)), invalid_argument,
                "7 is not a rowflow::ColorRange");
  CHECK_REFUSED(validate(with(&ImageInfo::mosaic)), invalid_argument, "7 is not a rowflow::Mosaic");
}

ON_EVERY_BACKEND("images and buffers are aligned and tell their kind of memory") {
  const auto address = [](const std::uint8_t* data) {
    return reinterpret_cast<std::uintptr_t>(data);
  };
  for (const Memory memory : {Memory::host, Memory::mapped, Memory::device}) {
    const Memory given = device.backend() == Backend::cuda ? memory : Memory::host;
    for (const std::size_t size : {0, 1, 1000}) {
      const Buffer buffer(device, size, memory);
      CHECK(buffer.size() == size);
      CHECK(buffer.memory() == given);
      CHECK(address(buffer.data()) % 256 == 0);
    }
    Image image(device, {Format::i420, 33, 17}, memory);
    const ImageView view = image.view();
    CHECK(view.memory == given);
    for (int plane = 0; plane < 3; ++plane) {
      CHECK(address(view.planes.at(plane).data) % 16 == 0);
      CHECK(view.planes.at(plane).pitch % 16 == 0);
    }
    const Image moved = std::move(image);
    CHECK(moved.view().planes[0].data == view.planes[0].data);
  }
  CHECK_REFUSED(Buffer(device, 1, static_cast<Memory>(9)), invalid_argument,
                "not a rowflow::Memory");
}

TEST_CASE("a region holds what the same crop gives") {
  Random random(1);
  for (const Format format : all_formats()) {
    CAPTURE(to_string(format));
    const Image image = make_image({format, 21, 15}, Content::noise, random);
    const ConstImageView part = region(region(image.view(), {2, 2, 19, 13}), {2, 4, 7, 5});
    CHECK(differences(run_reference("copy", part), run_reference("crop(4, 6, 7, 5)", image)) ==
          kNoFault);
  }
}

TEST_CASE("a region keeps a mosaic's pattern only where the same crop does") {
  ImageInfo info{Format::gray16, 8, 6};
  info.mosaic = Mosaic::grbg;
  info.bits = 10;
  const Image image(reference_device(), info);
  CHECK(region(image.view(), {2, 2, 3, 3}).info.mosaic == Mosaic::grbg);
  for (const Rect& rect : {Rect{1, 0, 4, 4}, Rect{0, 1, 4, 4}, Rect{1, 1, 4, 4}}) {
    const ImageInfo part = region(image.view(), rect).info;
    CHECK(part.mosaic == Mosaic::none);
    CHECK(part.bits == 10);
  }
}

TEST_CASE("a region must lie inside the frame and start on a chroma sample") {
  Image image(reference_device(), {Format::nv12, 8, 6});
  for (const Rect& rect : {Rect{-2, 0, 2, 2}, Rect{0, 0, 0, 2}, Rect{2, 0, 7, 2}, Rect{0, 6, 1, 1},
                           Rect{2, 2, INT32_MAX, INT32_MAX}}) {
    CHECK_REFUSED(region(image.view(), rect), invalid_argument, "inside the 8x6 frame");
  }
  CHECK_REFUSED(region(image.view(), {0, 1, 2, 2}), invalid_argument, "Make x and y even");

  Image packed(reference_device(), {Format::yuy2, 7, 6});
  CHECK(region(packed.view(), {2, 1, 5, 2}).info.width == 5);
  CHECK_REFUSED(region(packed.view(), {1, 0, 2, 2}), invalid_argument, "Make x even");
  CHECK_REFUSED(region(packed.view(), {2, 0, 3, 2}), invalid_argument, "needs an even width");
}

TEST_CASE("a CUDA array is refused before a comparison reads its planes") {
  const Image image(reference_device(), {Format::gray8, 4, 4});
  ConstImageView opaque = image.view();
  opaque.memory = Memory::array;
  Arrays arrays(reference_device());
  CHECK_REFUSED(arrays.compare(opaque, image), invalid_argument,
                "first image cannot be a CUDA array");
  CHECK_REFUSED(arrays.compare(image, opaque), invalid_argument,
                "second image cannot be a CUDA array");
}

TEST_CASE("frames overlap exactly when they share a byte") {
  std::array<std::uint8_t, 128> memory{};
  Random random(1);
  const auto any_view = [&] {
    const ImageInfo info{Format::gray8, random.between(1, 5), random.between(1, 5)};
    const std::size_t pitch = info.width + random.between(0, 12);
    return ConstImageView{info, Memory::host, {{{memory.data() + random.between(0, 30), pitch}}}};
  };
  for (int i = 0; i < 2000; ++i) {
    const ConstImageView a = any_view();
    const ConstImageView b = any_view();
    std::set<const std::uint8_t*> both = bytes_of(a);
    std::set<const std::uint8_t*> shared = bytes_of(b);
    both.merge(shared);
    REQUIRE(detail::overlap(a, b) == !shared.empty());
  }
}

TEST_CASE("copy refuses frames that differ or overlap") {
  const Device& device = reference_device();
  Image image = make_image({Format::gray8, 4, 1}, {1, 2, 3, 4});
  Image other(device, {Format::gray16, 4, 1});
  CHECK_REFUSED(copy(device, image, other), invalid_argument, "4x1 gray16, but must be 4x1 gray8");
  CHECK_REFUSED(
      copy(device, region(image.view(), {0, 0, 3, 1}), region(image.view(), {1, 0, 3, 1})),
      invalid_argument, "overlap");
  copy(device, image, image);
  CHECK(samples_of(image) == Samples{1, 2, 3, 4});
}

} // namespace rowflow::test
