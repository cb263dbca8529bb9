#include "tasks/further_ports.hpp"

#include "cases/graphs.hpp"
#include "frame_ring.hpp"
#include "image/layout.hpp"

#include <zlib.h>

#include <vector>

namespace rowflow::bench {

FurtherPorts::FurtherPorts(const Device& device, const Filter& filter) : device_(device) {
  const Memory memory = device.backend() == Backend::cuda ? Memory::device : Memory::host;
  for (const std::string& name : filter.chain().inputs()) {
    const ImageInfo& info = filter.input_info(name);
    copy(device, golden_picture({info.width, info.height}),
         inputs_.try_emplace(name, device, info, memory).first->second);
  }
  for (const std::string& name : filter.chain().outputs()) {
    outputs_.try_emplace(name, device, filter.output_info(name), memory);
  }
}

SubmitOptions FurtherPorts::added_to(SubmitOptions options) {
  for (const auto& [name, image] : inputs_) {
    options.with_input(name, image);
  }
  for (auto& [name, image] : outputs_) {
    options.with_output(name, image);
  }
  return options;
}

std::size_t FurtherPorts::bytes_written() const {
  std::size_t bytes = 0;
  for (const auto& [name, image] : outputs_) {
    bytes += detail::frame_bytes(image.info());
  }
  return bytes;
}

Numbers FurtherPorts::numbers_with(const Statistics& statistics) const {
  Numbers numbers = numbers_of(statistics);
  for (const auto& [name, image] : outputs_) {
    std::vector<std::uint8_t> bytes(detail::frame_bytes(image.info()));
    copy(device_, image, packed_view(image.info(), Memory::host, bytes.data()));
    numbers["output " + name] = {static_cast<double>(crc32_z(0, bytes.data(), bytes.size()))};
  }
  return numbers;
}

} // namespace rowflow::bench
