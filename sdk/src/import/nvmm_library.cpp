#include "import/nvmm_library.hpp"

#include "common/text.hpp"
#include "image/layout.hpp"

#include <map>
#include <mutex>

namespace rowflow::detail::nvmm {
namespace {

struct ColorFormat {
  std::int32_t value;
  Format format;
  ColorMatrix matrix = ColorMatrix::bt601;
  ColorRange range = ColorRange::standard;
};

constexpr ColorMatrix k601 = ColorMatrix::bt601;
constexpr ColorMatrix k709 = ColorMatrix::bt709;
constexpr ColorMatrix k2020 = ColorMatrix::bt2020;
constexpr ColorRange kFull = ColorRange::full;

/// Later values came with later releases, so each is tried before it is used.
constexpr std::int32_t kLastInEveryRelease = 46;

/// A format's plainest value comes first.
constexpr ColorFormat kColorFormats[] = {
    {1, Format::gray8},
    {2, Format::i420},
    {3, Format::yv12},
    {4, Format::i420, k601, kFull},
    {5, Format::yv12, k601, kFull},
    {6, Format::nv12},
    {7, Format::nv12, k601, kFull},
    {8, Format::nv21},
    {9, Format::nv21, k601, kFull},
    {10, Format::uyvy},
    {11, Format::uyvy, k601, kFull},
    {14, Format::yuy2},
    {15, Format::yuy2, k601, kFull},
    {18, Format::y444},
    {19, Format::rgba},
    {20, Format::bgra},
    {23, Format::rgbx},
    {24, Format::bgrx},
    {27, Format::rgb},
    {28, Format::bgr},
    {29, Format::p010},
    {31, Format::i420, k709},
    {32, Format::i420, k709, kFull},
    {33, Format::nv12, k709},
    {34, Format::nv12, k709, kFull},
    {35, Format::i420, k2020},
    {36, Format::nv12, k2020},
    {37, Format::p010, k601, kFull},
    {38, Format::p010, k709},
    {39, Format::p010, k709, kFull},
    {40, Format::p010, k2020},
    {46, Format::y42b},
    {50, Format::nv16},
    {52, Format::nv24},
    {54, Format::nv16, k601, kFull},
    {55, Format::nv24, k601, kFull},
    {56, Format::nv16, k709},
    {57, Format::nv24, k709},
    {58, Format::nv16, k709, kFull},
    {59, Format::nv24, k709, kFull},
    {71, Format::y444, k601, kFull},
    {72, Format::y444, k709},
    {73, Format::y444, k709, kFull},
    {74, Format::y444, k2020},
    {88, Format::gray8, k601, kFull},
    {89, Format::uyvy, k709},
    {90, Format::uyvy, k709, kFull},
    {91, Format::uyvy, k2020},
    {92, Format::gray16},
    {94, Format::nv16, k2020},
    {104, Format::nv24, k2020},
};

struct Search {
  Search() {
    const std::optional<SharedLibrary> loaded =
        SharedLibrary::try_load({"libnvbufsurface.so.1.0.0", "libnvbufsurface.so"}, why_not);
    try {
      if (loaded) {
        found.emplace(*loaded);
      }
    } catch (const Error& too_old) {
      why_not = too_old.what();
    }
  }

  std::optional<Library> found;
  std::string why_not;
};

const Search& search() {
  static const Search once;
  return once;
}

/// Null if the library refuses.
OwnBatch try_create(std::int32_t color_format, int width, int height, Tiling tiling,
                    int gpu_index) {
  Request request{};
  request.gpu_index = gpu_index;
  request.width = width;
  request.height = height;
  request.color_format = color_format;
  request.tiling = tiling;
  request.storage = Storage::usual;
  Batch* batch = nullptr;
  const bool is_made = library().create(&batch, 1, &request) == 0;
  return {is_made ? batch : nullptr, library().destroy};
}

bool library_has(std::int32_t color_format) {
  if (color_format <= kLastInEveryRelease || find_library() == nullptr) {
    return true;
  }
  constexpr int kTrialSide = 64;
  static std::mutex mutex;
  static std::map<std::int32_t, bool> answers;
  const std::lock_guard lock(mutex);
  const auto [answer, is_new] = answers.try_emplace(color_format);
  if (is_new) {
    answer->second =
        try_create(color_format, kTrialSide, kTrialSide, Tiling::pitch_linear, 0) != nullptr;
  }
  return answer->second;
}

/// The first that the library has for the format, and with `exact` for the frame's colours.
std::optional<std::int32_t> find_color_format(const ImageInfo& info, bool exact) {
  const bool colors_matter = exact && layout_of(info.format).family == Family::yuv;
  for (const ColorFormat& entry : kColorFormats) {
    const bool same_colors =
        entry.matrix == info.matrix && (entry.range == kFull) == (info.range == kFull);
    if (entry.format == info.format && (same_colors || !colors_matter) &&
        library_has(entry.value)) {
      return entry.value;
    }
  }
  return std::nullopt;
}

} // namespace

Library::Library(const SharedLibrary& loaded) : shared(loaded) {
  loaded.bind(create, "NvBufSurfaceCreate");
  loaded.bind(destroy, "NvBufSurfaceDestroy");
  loaded.bind(map, "NvBufSurfaceMap");
  loaded.bind(unmap, "NvBufSurfaceUnMap");
  loaded.bind(sync_for_cpu, "NvBufSurfaceSyncForCpu");
  loaded.bind(sync_for_device, "NvBufSurfaceSyncForDevice");
  loaded.bind(map_egl_image, "NvBufSurfaceMapEglImage");
  loaded.bind(unmap_egl_image, "NvBufSurfaceUnMapEglImage");

  constexpr const char* kNewInJetPack7 = "NvBufSurfaceGetDeviceInfo";
  if (loaded.has(kNewInJetPack7)) {
    batch_bytes = 72;
  }
}

void Library::check(int status, const char* call, const char* cure) {
  if (status != 0) {
    fail(ErrorCode::device_failure, call, " failed", cure);
  }
}

const Library* find_library() { return search().found ? &*search().found : nullptr; }

const Library& library() {
  if (find_library() == nullptr) {
    fail(ErrorCode::unavailable, "there is no NVMM library (", search().why_not,
         "). It comes with Jetson Linux; start a container with the NVIDIA runtime.");
  }
  return *find_library();
}

OwnBatch create(const ImageInfo& info, Tiling tiling, int gpu_index) {
  validate(info);
  const std::optional<std::int32_t> color_format = to_color_format(info);
  if (!color_format) {
    fail(ErrorCode::invalid_argument, "an NvBufSurface cannot hold ", to_string(info.format));
  }
  OwnBatch batch = try_create(*color_format, info.width, info.height, tiling, gpu_index);
  if (!batch) {
    fail(ErrorCode::out_of_memory, "NvBufSurfaceCreate failed for ", describe(info),
         ": memory has run out, or this JetPack lacks the format");
  }
  batch->filled = 1;
  return batch;
}

Storage storage_of(const Batch& batch, bool is_on_discrete_gpu) {
  if (batch.storage != Storage::usual) {
    return batch.storage;
  }
  // The default is a surface array, which has a descriptor, or else CUDA's device memory.
  const bool is_array = static_cast<int>(batch.frames->descriptor) > 0 && !is_on_discrete_gpu;
  return is_array ? Storage::surface_array : Storage::cuda_device;
}

std::optional<ImageInfo> info_of(const Frame& frame) {
  for (const ColorFormat& entry : kColorFormats) {
    if (entry.value == frame.color_format &&
        frame.planes == static_cast<std::uint32_t>(plane_count(entry.format))) {
      return ImageInfo{entry.format, static_cast<std::int32_t>(frame.width),
                       static_cast<std::int32_t>(frame.height), entry.matrix, entry.range};
    }
  }
  return std::nullopt;
}

std::optional<std::int32_t> to_color_format(const ImageInfo& info) {
  const std::optional<std::int32_t> exact = find_color_format(info, true);
  return exact ? exact : find_color_format(info, false);
}

bool has_color_format_for(const ImageInfo& info) {
  return find_color_format(info, true).has_value();
}

} // namespace rowflow::detail::nvmm
