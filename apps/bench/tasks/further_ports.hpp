#pragma once

#include "tasks/expected.hpp"

#include <map>
#include <string>

namespace rowflow::bench {

/// A frame for each `input` and `output` of a filter's chain, in its device's own memory. The
/// device must outlive it.
class FurtherPorts {
public:
  FurtherPorts(const Device& device, const Filter& filter);

  /// The result must not outlive this.
  [[nodiscard]] SubmitOptions added_to(SubmitOptions options);

  [[nodiscard]] std::size_t bytes_written() const;
  /// Those of the statistics, and a checksum of each further output.
  [[nodiscard]] Numbers numbers_with(const Statistics& statistics) const;

private:
  const Device& device_;
  std::map<std::string, Image> inputs_;
  std::map<std::string, Image> outputs_;
};

} // namespace rowflow::bench
