#include "resources/camera_choice.hpp"
#include "resources/document.hpp"
#include "resources/pixel_map.hpp"
#include "resources/table_file.hpp"

#include <rowflow/format.hpp>

#include <algorithm>
#include <cmath>

namespace rowflow::detail {
namespace {

/// An array with one or two numbers for each pixel.
struct MapPart {
  std::string name; ///< With those of its groups, in lower case.
  StoredArray array;
  std::size_t row_axis = 0;
  std::optional<std::size_t> pair_axis{}; ///< That of x and y, if it has both.

  [[nodiscard]] std::uint64_t height() const { return array.shape[row_axis]; }
  [[nodiscard]] std::uint64_t width() const { return array.shape[row_axis + 1]; }
  [[nodiscard]] bool has_size_of(const MapPart& other) const {
    return width() == other.width() && height() == other.height();
  }
  [[nodiscard]] bool is_of(std::string_view element) const {
    return NpyHeader{array.type, false, {}}.element() == element;
  }
  /// The first half of OpenCV's fixed point. The second has two fractions of 5 bits.
  [[nodiscard]] bool is_whole_pixels() const { return pair_axis && is_of("i2"); }
};

/// Nothing if its shape is not a map's. (height, width, 2) comes first if both orders fit.
std::optional<MapPart> map_part(std::string name, StoredArray array) {
  const std::vector<std::uint64_t> shape = array.shape;
  if (shape.size() == 2 || (shape.size() == 3 && shape[2] == 1 && shape[0] != 2)) {
    return MapPart{std::move(name), std::move(array)};
  }
  if (shape.size() != 3 || (shape[0] != 2 && shape[2] != 2)) {
    return std::nullopt;
  }
  return shape[2] == 2 ? MapPart{std::move(name), std::move(array), 0, 2}
                       : MapPart{std::move(name), std::move(array), 1, 0};
}

void require_position_type(std::string_view type) {
  // Bytes reach no further than 255, and halves lose the fraction from 1024 on.
  if (type.find_first_of("<>=") != 0 || number_size(type.substr(1)) < 2) {
    fail(ErrorCode::file, "the array's type is ", excerpt(type),
         ", and a map must hold float32, float64 or OpenCV's fixed point");
  }
}

void require_map_size(const MapPart& part) {
  const std::uint64_t width = part.width();
  const std::uint64_t height = part.height();
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide ||
      width * height > kMaxPixels) {
    fail(ErrorCode::file, "the map is ", width, 'x', height, "; a side must be from 1 to ",
         kMaxSide, ", with at most ", kMaxPixels, " pixels in all");
  }
}

[[noreturn]] void refuse_map_shape(const std::vector<std::uint64_t>& shape, std::string_view cure) {
  fail(ErrorCode::file, "the array's shape is (", join(shape, ", "),
       "), and a map's must be (height, width, 2) or (2, height, width). ", cure);
}

/// For an array that is a file of its own, and so cannot be passed over.
MapPart required_part(const StoredArray& array) {
  require_position_type(array.type);
  const std::optional<MapPart> part = map_part("", array);
  if (!part) {
    refuse_map_shape(array.shape, "Save numpy.dstack((map_x, map_y)).");
  }
  require_map_size(*part);
  return *part;
}

/// What numpy.savetxt writes: a line for each row.
StoredArray array_of_lines(const Entry& entry) {
  const Table table = parse_table(std::string(entry.line - 1, '\n') + entry.words.front().text);
  if (table.longest_row > 0) {
    fail(ErrorCode::file, "some of the map's lines have ", table.longest_row,
         " numbers, and some have fewer");
  }
  const std::vector<std::uint64_t> shape{table.numbers.size() / table.columns, table.columns};
  NumberArray array(
      {"=f8", false, shape, 0},
      std::make_shared<const std::string>(reinterpret_cast<const char*>(table.numbers.data()),
                                          table.numbers.size() * sizeof(double)));
  return {"=f8", shape, [array = std::move(array)] { return array; }};
}

bool has_in_name(const MapPart& part, std::string_view word) {
  return part.name.find(word) != std::string::npos;
}

void add_map_parts(const Entry& parent, const std::string& path, std::vector<MapPart>& parts) {
  constexpr std::size_t kMostParts = 256;
  constexpr std::size_t kLongestName = 128;
  constexpr std::uint64_t kLargestMatrix = 16;
  int items = 0;
  for (const Entry& entry : parent.members) {
    const std::string name =
        (path + (entry.key == kListItem ? std::to_string(items++) : canonical_name(entry.key)))
            .substr(0, kLongestName);
    const std::optional<StoredArray> array = array_of(entry);
    if (name.empty() && (array || (entry.line > 0 && !entry.words.empty()))) {
      parts.push_back(required_part(array ? *array : array_of_lines(entry)));
    } else if (!array) {
      add_map_parts(entry, name + '_', parts);
    } else if (const std::optional<MapPart> part = map_part(name, *array)) {
      // A calibration's matrices, corners and poses often lie beside its maps.
      if (has_in_name(*part, "map") ||
          (element_count(array->shape) > kLargestMatrix && !has_in_name(*part, "point") &&
           !has_in_name(*part, "corner") && !has_in_name(*part, "vec") &&
           !has_in_name(*part, "extrinsic"))) {
        parts.push_back(*part);
      }
    }
    if (parts.size() > kMostParts) {
      fail(ErrorCode::file, "the file has more than ", kMostParts, " arrays that may be maps");
    }
  }
}

std::vector<MapPart> map_parts(const Entry& root) {
  std::vector<MapPart> parts;
  add_map_parts(root, "", parts);
  const auto is_other = [](const MapPart& part) {
    return !part.name.empty() && !has_in_name(part, "map");
  };
  if (std::any_of(parts.begin(), parts.end(),
                  [](const MapPart& part) { return has_in_name(part, "map"); })) {
    parts.erase(std::remove_if(parts.begin(), parts.end(), is_other), parts.end());
  }
  return parts;
}

/// The arrays of one camera.
struct MapArrays {
  std::string camera;
  const MapPart* first;
  const MapPart* second; ///< Its y, or its fractions. Null if `first` has all.
};

/// What is left of left_map_x or stereoMapL_y when the x or y has gone.
std::string camera_of_map(std::string name) {
  for (const std::string_view word : {"stereo", "undistortion", "undistort", "rectification",
                                      "rectify", "remap", "rmap", "map"}) {
    if (const std::size_t at = name.find(word); at != std::string::npos) {
      name.replace(at, word.size(), "_");
    }
  }
  const CameraWords words = camera_words(name);
  return words.empty() ? "camera" : join(words, "_");
}

/// Pairs names that differ only in x and y, u and v, or 1 and 2. Of map11, map12, map21 and map22,
/// those that follow each other go together.
std::vector<MapArrays> paired_by_name(std::vector<const MapPart*>& parts) {
  std::vector<MapArrays> maps;
  for (const std::string_view letters : {"xy", "uv", "12", "01"}) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (std::size_t step = 1; parts[i] != nullptr && step < parts.size(); ++step) {
        const MapPart*& other = parts[(i + step) % parts.size()];
        const std::string& name = parts[i]->name;
        if (other == nullptr || other->pair_axis || other->name.size() != name.size() ||
            (parts[i]->pair_axis && !parts[i]->is_whole_pixels())) {
          continue;
        }
        const std::size_t at =
            std::mismatch(name.begin(), name.end(), other->name.begin()).first - name.begin();
        if (at < name.size() && name[at] == letters[0] &&
            other->name == std::string(name).replace(at, 1, 1, letters[1])) {
          maps.push_back({camera_of_map(std::string(name).replace(at, 1, "_")), parts[i], other});
          parts[i] = other = nullptr;
        }
      }
    }
  }
  parts.erase(std::remove(parts.begin(), parts.end(), nullptr), parts.end());
  return maps;
}

std::vector<MapArrays> maps_among(const std::vector<MapPart>& parts) {
  std::vector<const MapPart*> rest;
  rest.reserve(parts.size());
  for (const MapPart& part : parts) {
    rest.push_back(&part);
  }
  std::vector<MapArrays> maps = paired_by_name(rest);
  if (maps.empty() && rest.size() == 2 && rest[1]->is_whole_pixels()) {
    std::swap(rest[0], rest[1]);
  }
  // Names that say nothing leave the order: x and then y.
  if (maps.empty() && rest.size() == 2 && !rest[1]->pair_axis &&
      (!rest[0]->pair_axis || rest[0]->is_whole_pixels())) {
    return {{"camera", rest[0], rest[1]}};
  }
  for (const MapPart* part : rest) {
    if (part->name.empty() && parts.size() > 1) {
      fail(ErrorCode::file, "one of the files holds a whole map. Name that one alone.");
    }
    if (part->pair_axis || parts.size() == 1) {
      maps.push_back({camera_of_map(part->name), part, nullptr});
    }
  }
  return maps;
}

void require_whole_map(const MapArrays& map) {
  for (const MapPart* part : {map.first, map.second}) {
    if (part != nullptr) {
      require_position_type(part->array.type);
      require_map_size(*part);
    }
  }
  if (map.second == nullptr && map.first->is_whole_pixels()) {
    fail(ErrorCode::file, "the array's type is ", excerpt(map.first->array.type),
         ": it has the whole pixels of OpenCV's fixed point. Name the file of its fractions too, "
         "as in remap(map1.npy, map2.npy).");
  }
  if (map.second == nullptr && !map.first->pair_axis) {
    refuse_map_shape(map.first->array.shape,
                     "If x and y are apart, name both files, as in remap(x.npy, y.npy).");
  }
  if (map.second != nullptr && !map.second->has_size_of(*map.first)) {
    fail(ErrorCode::file, "the map's two arrays differ in size: ", map.first->width(), 'x',
         map.first->height(), " and ", map.second->width(), 'x', map.second->height());
  }
  if (map.first->is_whole_pixels() && !map.second->is_of("u2") && !map.second->is_of("i2")) {
    fail(ErrorCode::file, "the fractions of OpenCV's fixed point must be uint16, not ",
         excerpt(map.second->array.type));
  }
}

/// One number for each pixel.
class MapPlane {
public:
  MapPlane(const MapPart& part, NumberArray array, std::size_t index)
      : array_(std::move(array)), first_(part.pair_axis ? index * array_.step(*part.pair_axis) : 0),
        row_step_(array_.step(part.row_axis)), column_step_(array_.step(part.row_axis + 1)) {}

  void read(int y, int width, double* out, std::size_t out_step) const {
    array_.read(first_ + y * row_step_, column_step_, width, out, out_step);
  }

private:
  NumberArray array_;
  std::size_t first_;
  std::size_t row_step_;
  std::size_t column_step_;
};

void add_fractions(const MapPlane& plane, int y, int width, double* positions) {
  constexpr std::int64_t kSteps = 32;
  std::vector<double> fractions(width);
  plane.read(y, width, fractions.data(), 1);
  for (const double both : fractions) {
    const auto index = std::abs(both) < 1e9 ? static_cast<std::int64_t>(both) : 0;
    *positions++ += static_cast<double>(index & (kSteps - 1)) / kSteps;
    *positions++ += static_cast<double>((index & (kSteps * kSteps - 1)) >> 5) / kSteps;
  }
}

PixelMap loaded_map(const MapArrays& map) {
  const MapPart& first = *map.first;
  const NumberArray array = first.array.load();
  const std::optional<MapPlane> second =
      map.second != nullptr ? std::optional(MapPlane(*map.second, map.second->array.load(), 0))
                            : std::nullopt;
  const auto width = static_cast<int>(first.width());
  return {width, static_cast<int>(first.height()),
          [xs = MapPlane(first, array, 0),
           ys = first.pair_axis || !second ? MapPlane(first, array, 1) : *second,
           fractions = first.pair_axis ? second : std::nullopt, width](int y, double* positions) {
            xs.read(y, width, positions, 2);
            ys.read(y, width, positions + 1, 2);
            if (fractions) {
              add_fractions(*fractions, y, width, positions);
            }
          }};
}

} // namespace

void check_map(std::string_view start, std::uint64_t file_size) {
  if (starts_with(start, kNpyMagic)) {
    const NpyHeader header = parse_npy_header(start);
    required_part({header.type, header.shape, nullptr});
    check_array(header, file_size);
    return;
  }
  const bool is_packed = starts_with(start, kZipMagic) || starts_with(start, kGzipMagic);
  const bool is_utf16 = starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff");
  if (!is_packed && !is_utf16 && !starts_with(start, "\x80") &&
      start.find('\0') != std::string_view::npos) {
    fail(ErrorCode::file, "it is not a NumPy file, nor text. Save the map with numpy.save.");
  }
  if (file_size > kMostDocumentMebibytes << 20) {
    fail(ErrorCode::file, "it is too large: text and archives may have ", kMostDocumentMebibytes,
         " MiB. Save the map with numpy.save.");
  }
}

PixelMap parse_map(const MapSource& source) {
  const Entry root = parse_documents(source, kMostDocumentMebibytes);
  const std::vector<MapPart> parts = map_parts(root);
  const std::vector<MapArrays> maps = maps_among(parts);
  if (maps.empty()) {
    fail(
        ErrorCode::file,
        "the file has no map, such as the arrays map_x and map_y. A calibration is for undistort.");
  }
  std::vector<std::vector<std::string>> names;
  names.reserve(maps.size());
  for (const MapArrays& map : maps) {
    names.push_back({map.camera, map.first->name});
  }
  const MapArrays& map = maps[choose_camera(names, source.camera)];
  require_whole_map(map);
  return loaded_map(map);
}

} // namespace rowflow::detail
