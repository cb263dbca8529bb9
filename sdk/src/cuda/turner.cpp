#include "cuda/turner.hpp"

namespace rowflow::detail::cuda {
namespace {

/// That of the first plane, and that of the others if it differs.
std::vector<int> turned_element_sizes(Format format) {
  const auto bytes_in = [format](int plane) {
    return static_cast<int>(row_bytes({format, 1, 1}, plane));
  };
  const int first = bytes_in(0);
  const int last = bytes_in(plane_count(format) - 1);
  return first == last ? std::vector{first} : std::vector{first, last};
}

template <class Byte>
std::pair<Byte*, std::ptrdiff_t> rows_of(const BasicImageView<Byte>& view, int index,
                                         bool flipped) {
  const auto& plane = view.planes.at(index);
  const auto pitch = static_cast<std::ptrdiff_t>(plane.pitch);
  return {plane.row(flipped ? plane_height(view.info, index) - 1 : 0), flipped ? -pitch : pitch};
}

} // namespace

Transposition::Transposition(const Context& context, const Step& step, const Steps& chain)
    : operation_(*step.as<TransposeOperation>()) {
  for (const int bytes : turned_element_sizes(step.input.format)) {
    transposers_.emplace_back(context, bytes, chain);
  }
}

std::vector<std::string> Transposition::sources(const Step& step) {
  std::vector<std::string> sources;
  for (const int bytes : turned_element_sizes(step.input.format)) {
    sources.push_back(Transposer::source(bytes));
  }
  return sources;
}

int Transposition::compiles() const {
  int compiles = 0;
  for (const Transposer& transposer : transposers_) {
    compiles += transposer.compiles();
  }
  return compiles;
}

void Transposition::launch(const ConstImageView& input, const ImageView& output,
                           CUstream stream) const {
  for (int plane = 0; plane < plane_count(input.info.format); ++plane) {
    const auto [source, source_pitch] = rows_of(input, plane, operation_.flip_before);
    const auto [sink, sink_pitch] = rows_of(output, plane, operation_.flip_after);
    (plane == 0 ? transposers_.front() : transposers_.back())
        .queue(source, source_pitch, sink, sink_pitch, plane_height(output.info, plane),
               plane_height(input.info, plane), stream);
  }
}

} // namespace rowflow::detail::cuda
