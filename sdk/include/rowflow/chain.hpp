#pragma once

#include <rowflow/export.hpp>
#include <rowflow/format.hpp>
#include <rowflow/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow {

namespace detail {
struct Access;
}

/// The most that a chain does to a frame. Each value allows what the smaller ones do.
enum class Effect : std::int32_t {
  none = 0,      ///< Only statistics: the frame passes through.
  samples = 1,   ///< Values or the format change, and every pixel keeps its place.
  positions = 2, ///< Pixels move, and the size stays.
  size = 3,      ///< The size may change.
};

/// Gives the bytes of a file that a chain names, or throws `rowflow::Error`.
using Resolver = std::function<std::string(const std::string& name)>;

/// A checked graph of operators, not yet tied to a format, a size or a device.
class ROWFLOW_API Chain {
public:
  /// Parses text such as `blur | sobel | threshold(40)`, or reads it from a file given as `@path`.
  /// An error's message shows the line and points at the column.
  /// The files that it names are read once, when it is first planned. A relative name starts from
  /// the chain file's folder, or else from the working directory.
  /// A `resolver` stands in for those files. Any thread that plans may call it.
  static Chain parse(std::string_view text, const Resolver& resolver = nullptr);

  Chain(const Chain& other);
  Chain(Chain&& other) noexcept;
  Chain& operator=(const Chain& other);
  Chain& operator=(Chain&& other) noexcept;
  ~Chain();

  /// This chain followed by another, whose input is then this one's result.
  [[nodiscard]] Chain then(const Chain& next) const;

  /// Takes the adjustable parameters of a chain that differs in nothing else, or else returns
  /// false. Files that have been read stay as they are.
  bool set_levels(const Chain& other);

  /// This chain, with its lists of regions taken to be drawn on frames of the size of `input`, so
  /// that at another size they hide the same part of the scene. A list that already has a size
  /// keeps it, and one that shares a rectangle with a list of `earlier` takes the size of that.
  [[nodiscard]] Chain anchored(const ImageInfo& input, const Chain* earlier = nullptr) const;

  /// This chain, for frames of `input(name)` that are like `info`. By default they are like those
  /// of the main input. Throws if there is no such input.
  [[nodiscard]] Chain with_input(std::string_view name, const ImageInfo& info) const;

  /// The names that `input` gives to further inputs, in the order of the text.
  [[nodiscard]] std::vector<std::string> inputs() const;
  /// The same for `output`.
  [[nodiscard]] std::vector<std::string> outputs() const;

  /// Text that parses to the same chain.
  [[nodiscard]] std::string to_string() const;
  /// The number of stages.
  [[nodiscard]] std::size_t size() const;
  /// On the way from the main input to the main output.
  [[nodiscard]] Effect effect() const;
  /// Whether rows come out as columns, so that a pixel's width and height change places.
  [[nodiscard]] bool swaps_axes() const;
  /// Whether a stage is of the operator with this name, such as `debayer` or `tensor`.
  [[nodiscard]] bool has(std::string_view name) const;
  /// The same, among the stages whose image is piped on to the main output, or to the one named.
  [[nodiscard]] bool has_before(std::string_view name, std::string_view output = {}) const;
  /// The same, among those that the main input is piped on to, or the one named.
  [[nodiscard]] bool has_after(std::string_view name, std::string_view input = {}) const;
  /// Whether it measures frames or learns from them, so that leaving one out changes its answers.
  [[nodiscard]] bool needs_every_frame() const;
  /// Whether a stage hides parts of the frame, as `pixelate` does.
  [[nodiscard]] bool hides_regions() const;
  /// Whether it hides all of a frame that comes with no list of regions.
  [[nodiscard]] bool expects_regions() const;
  /// The paths that it reads: its own file, and those that its stages name unless a resolver gives
  /// them. They need not exist.
  [[nodiscard]] std::vector<std::string> files() const;

  /// The format that comes out, or nothing if the chain refuses `input` at every size.
  [[nodiscard]] std::optional<Format> output_format(Format input) const;
  /// Whether every back end gives the very same bytes: no stage sees floats, and no `custom` file,
  /// which this reads, names a function such as `expf` that processors round apart.
  [[nodiscard]] bool is_exact(Format input) const;
  /// The frame as the chain reads it. That is `input`, with the packing that `unpack` names.
  [[nodiscard]] ImageInfo input_info(const ImageInfo& input) const;
  /// The frame that comes out, of the main output or of the one named. Throws if the chain does not
  /// fit `input`.
  [[nodiscard]] ImageInfo output_info(const ImageInfo& input, std::string_view name = {}) const;
  /// What that frame holds, if the chain ends with `tensor`.
  [[nodiscard]] std::optional<TensorInfo> tensor_info(const ImageInfo& input,
                                                      std::string_view name = {}) const;

private:
  friend detail::Access;
  struct Impl;
  ROWFLOW_LOCAL explicit Chain(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

} // namespace rowflow
