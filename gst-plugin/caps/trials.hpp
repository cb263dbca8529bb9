#pragma once

#include <rowflow/chain.hpp>

#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace rowflow::gst {

/// Finds out what a chain does to frames before their caps are fixed, by planning it for examples.
class Trials {
public:
  struct Size {
    int width;
    int height;
  };

  struct Result {
    ImageInfo image;
    std::optional<TensorInfo> tensor;
  };

  /// A result that downstream needs.
  struct Goal {
    std::vector<Size> sizes; ///< Those that its picture may have.
    std::function<bool(const Result&)> is_met;
  };

  /// The inputs that meet a goal.
  struct Solution {
    bool exists = false;
    std::optional<Size> size; ///< Empty if the result's size does not follow the input's.
  };

  /// The chain must outlive it.
  explicit Trials(const Chain& chain) : chain_(chain) {}

  /// Nothing if the chain refuses such a frame.
  const std::optional<Result>& result_of(Format format, Size size,
                                         ColorMatrix matrix = ColorMatrix::bt601,
                                         ColorRange range = ColorRange::standard);
  bool changes_colorimetry(Format format);
  Solution solve(Format format, const Goal& goal);

private:
  const Chain& chain_;
  /// A camera lists each size many times, and the chain parses its calibration at each call.
  std::map<std::tuple<Format, int, int, ColorMatrix, ColorRange>, std::optional<Result>> results_;
};

} // namespace rowflow::gst
