#pragma once

#include <rowflow/rowflow.hpp>

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace example {

/// A V4L2 camera that writes 10-bit Bayer frames straight into memory that the device can read.
class BayerCamera {
public:
  /// Starts capturing. The driver may choose another size.
  BayerCamera(const rowflow::Device& device, const std::string& path, int width, int height);

  [[nodiscard]] const rowflow::ImageInfo& info() const { return info_; }
  [[nodiscard]] std::size_t pitch() const { return pitch_; }
  /// V4L2 puts samples in the low bits, and a Jetson's driver puts them at the top of 16.
  [[nodiscard]] int usual_shift() const { return is_jetson_ ? 6 : 0; }

  /// Waits for a frame, lends it to `use`, and then gives its buffer back to the driver.
  void capture(const std::function<void(const rowflow::ConstImageView&)>& use);

private:
  struct Slot {
    std::unique_ptr<std::uint8_t, void (*)(void*)> pages;
    rowflow::Registration pinned;
  };

  void choose_format(int width, int height);
  void set_control(std::string_view name, int value) const;
  void queue(unsigned index) const;
  void call(unsigned long request, void* argument, const char* what) const;
  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  rowflow::ImageInfo info_;
  std::size_t pitch_ = 0;
  std::size_t slot_bytes_ = 0;
  bool is_jetson_ = false;
  std::vector<Slot> slots_;
  /// Closing it stops the capture, so it must go before the slots do.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

} // namespace example
