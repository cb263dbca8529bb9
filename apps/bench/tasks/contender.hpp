#pragma once

#include "cases/cases.hpp"
#include "tasks/mismatch.hpp"

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>

namespace rowflow::bench {

using From = const ImageView&;
/// Has no data if the case writes no image.
using To = const ImageView&;

/// Starts the work on one frame. It keeps alive whatever else it needs.
using Job = std::function<void(From, To)>;

enum class Launch {
  graph,    ///< Queues work on the rig's stream, in a way that a CUDA graph can record.
  stream,   ///< Queues work on that stream, in a way that it cannot.
  blocking, ///< The work is done when the job returns.
};

/// One way to a case's result: Rowflow's, a peer's, or the limit's, which has no result.
struct Contender {
  Job job;
  Tolerance tolerance{};
  Launch launch = Launch::graph;
  /// Where the job leaves its numbers, if it does.
  std::shared_ptr<Buffer> answer{};
  /// The numbers of the frame that ran last, given a copy of `answer` that the CPU can read.
  std::function<Numbers(const std::uint8_t* answer)> numbers{};
  std::optional<std::size_t> calls{}; ///< Of a library for one frame, where they are counted.
};

/// A peer may have several ways to a result. The fastest that is right stands for it.
struct Peer {
  std::string name;
  std::string way; ///< Such as the function that it calls.
  std::function<Contender()> make;
  bool on_cpu = false;
};

/// The ways that a library has to a case's result. The case must outlive them.
using PeerLibrary = std::function<std::vector<Peer>(const Case&)>;

template <class Value>
std::vector<double> read_values(const std::uint8_t* bytes, std::size_t count) {
  std::vector<Value> values(count);
  std::memcpy(values.data(), bytes, count * sizeof(Value));
  return {values.begin(), values.end()};
}

/// For `Contender::numbers`: the answer is `count` values, which go under one name.
template <class Value> auto values_named(const std::string& name, std::size_t count) {
  return [=](const std::uint8_t* answer) {
    return Numbers{{name, read_values<Value>(answer, count)}};
  };
}

/// Libraries ask for no scratch at times, and a buffer cannot be empty.
inline std::shared_ptr<Buffer> device_bytes(const Device& device, std::size_t size) {
  return std::make_shared<Buffer>(device, std::max<std::size_t>(size, 1), Memory::device);
}

} // namespace rowflow::bench
