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
struct Job;
struct Script;
class Graph;
struct Measurement;

/// The SDK's own way past the private parts of its public classes.
struct Access {
  static const std::shared_ptr<Engine>& engine(const Device& device);
  static Device device(std::shared_ptr<Engine> engine);

  static ArrayExecutor& executor(Arrays& arrays);

  static const Script& script(const Chain& chain);
  static Script& script(Chain& chain);
  static void resize(Statistics& statistics, std::size_t size);
  static Measurement& measurement(Statistics& statistics, std::size_t index);

  static std::optional<void*> stream(const SubmitOptions& options) { return options.stream_; }
  /// All but the main images. Throws unless the options have just the graph's other ones.
  static Job job(const SubmitOptions& options, const Graph& graph);
};

} // namespace rowflow::detail
