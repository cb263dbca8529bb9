#pragma once

#include "cases/masks.hpp"

#include <rowflow/format.hpp>
#include <rowflow/memory.hpp>

#include <optional>
#include <string>
#include <vector>

namespace rowflow::bench {

struct Size {
  int width = 0;
  int height = 0;
};

/// What is timed.
enum class Subject {
  chain,
  planning, ///< Constructing the filter.
  array,
  upload,      ///< Bringing a frame from the host to device memory.
  download,    ///< The other way.
  shared_tile, ///< Copying a frame by way of shared memory.
};

enum class Pace {
  queued, ///< Frames run back to back, timed by the device.
  waited, ///< Each frame is waited for, by the wall clock, and the next starts at once.
  paced,  ///< The same at 30 frames a second.
};

/// What the input shows.
enum class Scene { patches, noise, flat, photo };

/// One of the array functions. It reads the case's gray8 frame as bytes: one array, or two of one
/// shape, in its upper and its lower half.
struct ArrayCall {
  enum Function { sum, dot, histogram, capped_histogram, joint_histogram, transpose, compare };

  Function function = sum;
  std::string type; ///< Of the elements, such as "float32".
  int element_bytes = 1;
  int bins = 0;

  [[nodiscard]] int arrays() const {
    return function == dot || function == joint_histogram || function == compare ? 2 : 1;
  }
  /// Of one array.
  [[nodiscard]] Size size(const ImageInfo& frame) const {
    return {frame.width / element_bytes, frame.height / arrays()};
  }
  [[nodiscard]] std::size_t elements(const ImageInfo& frame) const {
    return static_cast<std::size_t>(size(frame).width) * size(frame).height;
  }
};

/// How a frame passes through shared memory.
struct TileUse {
  enum Access { rows, columns, padded_columns };

  Access access = rows;
  bool dynamic = false; ///< The tile's size is given at the launch.
};

/// How a frame goes through a stream, and what is timed.
struct StreamUse {
  enum Figure { row, last_row, rate };
  enum Way { resident, strips, cpu, plain_loop };

  Figure figure = row;
  Way way = resident;
  int rows_in_commit = 1;

  [[nodiscard]] bool is_on_gpu() const { return way == resident || way == strips; }
};

struct Case {
  std::string section;
  std::string name;  ///< Fits a column of a table.
  std::string chain; ///< What the reference computes. Empty for an array function.
  ImageInfo input;   ///< Rows are packed, so the width decides their alignment.
  Memory memory = Memory::device;
  Subject subject = Subject::chain;
  Pace pace = Pace::queued;
  Scene scene = Scene::patches;
  /// Frames on the host are copied to and from device memory, and not used where they lie.
  bool staged = false;
  std::optional<FloatMask> mask{};
  std::optional<ArrayCall> array{};
  TileUse tile{};
  std::optional<StreamUse> stream{};
  /// For the cpu back end, in place of one. With more, its peer is the same on one.
  std::optional<int> threads{};
  /// For a chain that the reference cannot run: another that gives the same.
  std::string same_as{};
  int least_ring_frames = 1;
  /// The label of an earlier case, to whose cost per byte this one's is compared.
  std::string relative_to{};
};

/// Such as "1920x1080".
std::string size_text(const Case& spec);
/// The pixel format, or the type of an array's elements.
std::string format_text(const Case& spec);
/// Where the frames lie, or "planning" for a case that has none.
std::string memory_text(const Case& spec);
std::string to_string(Pace pace);
std::string to_string(Scene scene);
std::string to_string(const StreamUse& use);
/// The name, with the scene and the pace where they are not the usual ones.
std::string title(const Case& spec);
/// Section, title, size, format and memory: unique to the case.
std::string label(const Case& spec);

/// The cases whose label holds every word of some alternative. Each filter is one or more
/// alternatives, parted by the word `or`. No filter selects them all.
std::vector<Case> select(std::vector<Case> cases, const std::vector<std::string>& filters);

} // namespace rowflow::bench
