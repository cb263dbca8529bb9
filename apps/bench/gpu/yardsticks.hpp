#pragma once

#include "gpu/gpu.hpp"
#include "streams/row_filter.hpp"
#include "tasks/contender.hpp"

#include <string>

namespace rowflow::bench {

/// The text of gpu/kernels/.
std::string yardstick_source();

/// The benchmark's own kernels, loaded. Their jobs need packed frames that the GPU can address.
class Yardsticks {
public:
  explicit Yardsticks(const Gpu& gpu);

  /// Reads and writes that many bytes from the start of each frame.
  [[nodiscard]] Job limit(std::size_t bytes_read, std::size_t bytes_written) const;
  /// Also reads the whole vectors of `further`, for every frame.
  [[nodiscard]] Job limit(std::size_t bytes_read, std::size_t bytes_written,
                          const std::shared_ptr<Buffer>& further) const;
  /// The textbook kernels, if the case is one that they can do.
  [[nodiscard]] std::vector<Peer> peers(const Case& spec) const;
  [[nodiscard]] Job shared_tile(const TileUse& use) const;
  /// Starts the resident kernel. All four lie in mapped memory.
  void echo(const void* rows_in, void* rows_out, const void* from, void* to,
            std::size_t bytes) const;

private:
  [[nodiscard]] CUfunction kernel(const char* name) const;
  [[nodiscard]] Job sobel(const char* name) const;

  template <class... Arguments>
  void launch(CUfunction function, Size grid, Size block, unsigned shared_bytes,
              Arguments... arguments) const {
    void* addresses[] = {&arguments...};
    gpu_.driver().launch(function, grid.width, grid.height, 1, block.width, block.height, 1,
                         shared_bytes, gpu_.stream(), addresses, nullptr);
  }

  const Gpu& gpu_;
  Owned<CUmodule> module_;
};

/// The host's side of the bare resident kernel. The arguments must outlive it.
std::unique_ptr<RowFilter> make_echo(const Device& device, const Gpu& gpu,
                                     const Yardsticks& yardsticks, int width);

} // namespace rowflow::bench
