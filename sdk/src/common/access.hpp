#pragma once

#include <rowflow/filter.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace rowflow {
class Arrays;
}

namespace rowflow::detail {

class ArrayExecutor;
class Engine;
struct FrameRegions;
struct Stage;
struct Measurement;

/// The SDK's own way past the private parts of its public classes.
struct Access {
  static const std::shared_ptr<Engine>& engine(const Device& device);
  static Device device(std::shared_ptr<Engine> engine);

  static ArrayExecutor& executor(Arrays& arrays);

  static const std::vector<Stage>& stages(const Chain& chain);
  static std::vector<Stage>& stages(Chain& chain);

  static void resize(Statistics& statistics, std::size_t size);
  static Measurement& measurement(Statistics& statistics, std::size_t index);

  static std::optional<void*> stream(const SubmitOptions& options) { return options.stream_; }
  static std::optional<FrameRegions> regions(const SubmitOptions& options);
};

} // namespace rowflow::detail
