#pragma once

#include <rowflow/chain.hpp>

#include <memory>
#include <optional>

namespace rowflow {

/// Tells where a rectangle of a chain's input lies in its output, as for a detector's boxes. Any
/// thread may call.
class ROWFLOW_API RegionMap {
public:
  /// Throws if the chain does not fit `input`.
  RegionMap(const Chain& chain, const ImageInfo& input);
  RegionMap(RegionMap&& other) noexcept;
  RegionMap& operator=(RegionMap&& other) noexcept;
  ~RegionMap();

  /// The smallest rectangle that holds what the output shows of `region`, or nothing if it shows
  /// none of it. For a tensor, it is in the pixels of the tensor's picture.
  [[nodiscard]] std::optional<Rect> to_output(const Rect& region) const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

} // namespace rowflow
