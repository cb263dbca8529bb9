#pragma once

#include "support/random.hpp"

#include <rowflow/image.hpp>

#include <string>
#include <vector>

namespace rowflow::test {

/// Copies plain bytes, by calling them a gray image if the GPU must do it.
void copy_bytes(const Device& device, const std::uint8_t* from, Memory from_memory,
                std::uint8_t* to, Memory to_memory, std::size_t size);

/// How a frame lies in memory.
struct Storage {
  /// No padding between rows.
  static Storage tight(const ImageInfo& info, Memory memory);
  /// Tight, and each plane in a buffer of exactly its size, for memory checkers.
  static Storage exact(const ImageInfo& info, Memory memory);
  /// Addresses and pitches that are multiples of 16, as the fastest kernels need.
  static Storage aligned(const ImageInfo& info, Memory memory, Random& random);
  /// For each plane its own pitch (tight, padded or odd) and its own offset.
  static Storage any(const ImageInfo& info, Memory memory, Random& random);

  [[nodiscard]] std::string to_string() const;

  struct Plane {
    std::size_t pitch = 0;
    std::size_t offset = 0; ///< Bytes past a multiple of 256.
  };

  Memory memory = Memory::host;
  std::vector<Plane> planes;
  bool has_margins = true;
};

/// A frame in any kind of memory, with poison all round it and between its rows. Its pixels start
/// as poison too.
class PaddedFrame {
public:
  static constexpr std::uint8_t kPoison = 0xFD;

  PaddedFrame(const Device& device, const ImageInfo& info, const Storage& storage);
  PaddedFrame(const Device& device, const ConstImageView& pixels, const Storage& storage);

  [[nodiscard]] const ImageView& view() const { return view_; }

  /// What is wrong with the pixels and with the padding. Empty if nothing is.
  [[nodiscard]] std::string faults(const ConstImageView& expected, double tolerance = 0) const;

private:
  using Bytes = std::vector<std::vector<std::uint8_t>>;

  struct Start {
    std::size_t buffer = 0;
    std::size_t offset = 0;
  };

  void allocate(const Storage& storage);
  [[nodiscard]] Bytes poison() const;
  /// The frame as it lies in a host copy of the buffers.
  [[nodiscard]] ImageView view_in(Bytes& bytes) const;
  void upload(const Bytes& bytes);
  [[nodiscard]] Bytes download() const;

  const Device* device_;
  std::vector<Buffer> buffers_;
  std::vector<Start> starts_;
  ImageView view_;
};

} // namespace rowflow::test
