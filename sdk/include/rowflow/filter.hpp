#pragma once

#include <rowflow/chain.hpp>
#include <rowflow/device.hpp>
#include <rowflow/image.hpp>
#include <rowflow/statistics.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace rowflow {

namespace detail {
class Frame;
}

/// What one frame cost.
struct RunReport {
  std::uint32_t copies = 0;   ///< Frames copied because the back end could not use them in place.
  std::uint32_t launches = 0; ///< GPU kernels launched.
};

/// The most inputs that a chain can have, with the main one, and the most outputs.
inline constexpr std::size_t kMaxPorts = 8;

class SubmitOptions {
public:
  /// Queues the frame on the caller's `cudaStream_t` or `CUstream`, in order with the caller's
  /// own work. Null is CUDA's default stream. CPU back ends ignore it.
  SubmitOptions& on_stream(void* stream) {
    stream_ = stream;
    return *this;
  }

  /// What `pixelate` hides in this frame, in the input's pixels. They are clipped to the frame, and
  /// read before `submit` returns. An empty list hides nothing; with no list, `regions=auto`
  /// hides everything.
  SubmitOptions& with_regions(const Rect* regions, std::size_t count) {
    regions_ = regions;
    region_count_ = count;
    has_regions_ = true;
    return *this;
  }

  /// The frame of `input(name)`. Each further input needs one. `name` is not copied.
  SubmitOptions& with_input(std::string_view name, const ConstImageView& image) {
    inputs_.put(name, image);
    return *this;
  }

  /// Where `output(name)` goes. Each further output needs one. `name` is not copied.
  SubmitOptions& with_output(std::string_view name, const ImageView& image) {
    outputs_.put(name, image);
    return *this;
  }

private:
  friend detail::Access;

  /// It has room for one more than any chain takes, so that `submit` can name what is too much.
  template <class View> struct Ports {
    struct Port {
      std::string_view name;
      View view;
    };

    void put(std::string_view name, const View& view) {
      for (std::optional<Port>& port : all) {
        if (!port || port->name == name) {
          port = Port{name, view};
          return;
        }
      }
    }

    std::array<std::optional<Port>, kMaxPorts> all;
  };

  Ports<ConstImageView> inputs_;
  Ports<ImageView> outputs_;
  std::optional<void*> stream_;
  const Rect* regions_ = nullptr;
  std::size_t region_count_ = 0;
  bool has_regions_ = false;
};

/// A frame in flight. Its images must stay alive, and untouched by the CPU, until it is done.
/// Dropping a ticket lets the frame run on, and waits only if the output is `host` memory.
class ROWFLOW_API Ticket {
public:
  Ticket(Ticket&& other) noexcept;
  Ticket& operator=(Ticket&& other) noexcept;
  ~Ticket();

  /// Whether the frame is done, so that `wait` would return at once.
  [[nodiscard]] bool ready() const;
  RunReport wait();
  RunReport wait(Statistics& statistics);

private:
  friend class Filter;
  ROWFLOW_LOCAL explicit Ticket(std::shared_ptr<detail::Frame> frame);
  std::shared_ptr<detail::Frame> frame_;
};

/// A chain planned for one format and size. One thread at a time may call a filter, and its frames
/// run in the order submitted. Filters share no state with each other.
///
/// Input and output may be the very same image if the chain has no branch, every stage is a point
/// operator or a statistic, and the format stays. Any other overlap is refused.
class ROWFLOW_API Filter {
public:
  /// Validates, compiles and allocates, so that running does not.
  Filter(const Device& device, const Chain& chain, const ImageInfo& input);
  Filter(Filter&& other) noexcept;
  Filter& operator=(Filter&& other) noexcept;
  /// Waits for frames in flight.
  ~Filter();

  [[nodiscard]] const Chain& chain() const;
  /// Of the main one, or of the one named. They throw if there is none of that name.
  [[nodiscard]] const ImageInfo& input_info(std::string_view name = {}) const;
  [[nodiscard]] const ImageInfo& output_info(std::string_view name = {}) const;
  /// Kernels, or `custom` files on the CPU, that planning compiled because the cache did not have
  /// them.
  [[nodiscard]] int compiles() const;

  /// Input in `Memory::array` has kernels of its own. This compiles them ahead of the first frame.
  void expect(Memory input);

  RunReport run(const ConstImageView& input, const ImageView& output);
  RunReport run(const ConstImageView& input, const ImageView& output, Statistics& statistics);
  /// Writes no image. For a chain whose effect is `Effect::none`.
  RunReport run(const ConstImageView& input, Statistics& statistics);

  /// Starts a frame and returns at once. A CPU back end finishes the frame first.
  Ticket submit(const ConstImageView& input, const ImageView& output,
                const SubmitOptions& options = {});
  /// Writes no image. For a chain whose effect is `Effect::none`.
  Ticket submit(const ConstImageView& input, const SubmitOptions& options = {});

  /// Changes a level for the frames that follow, with no compile. Stages count from 0.
  void set(std::size_t stage, std::string_view parameter, double value);
  /// The same, for the only stage whose operator is `stage`, or for "soft.gaussian" the only one in
  /// the statement of that name.
  void set(std::string_view stage, std::string_view parameter, double value);
  /// Takes the adjustable parameters of `chain`. Returns false if it differs in anything else.
  bool set_levels(const Chain& chain);

  /// Waits for frames in flight, and forgets what stages such as `motion` have learned from them.
  void reset();

private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

} // namespace rowflow
