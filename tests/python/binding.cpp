// What a binding for Python is to the SDK: a library that Python loads, and that catches its
// errors.

#include <rowflow/rowflow.hpp>

#include <cstdio>
#include <string>

namespace {

/// Apart from its caller, so that an error has to pass through a frame with something to destroy.
[[gnu::noinline]] void filter_a_frame(const char* text) {
  const rowflow::Device device = rowflow::Device::open(rowflow::Backend::cpu);
  const rowflow::Image input(device, {rowflow::Format::gray8, 64, 48});
  rowflow::Filter filter(device, rowflow::Chain::parse(text), input.info());
  rowflow::Image output(device, filter.output_info());
  filter.run(input, output);
}

} // namespace

/// Leaves the error's message, if there is one, in `message`.
extern "C" ROWFLOW_API void run_chain(const char* text, char* message, std::size_t size) {
  try {
    filter_a_frame(text);
  } catch (const rowflow::Error& error) {
    std::snprintf(message, size, "%s", error.what());
  }
}
