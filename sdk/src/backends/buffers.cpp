#include "backends/buffers.hpp"

#include "image/views.hpp"

namespace rowflow::detail {

namespace {

/// The caller's view may lack tags.
ImageView tagged(const ImageView& view, const Value& value) {
  return {value.info, view.memory, view.planes};
}

} // namespace

Buffers::Buffers(BufferPlan plan,
                 const std::function<Allocation(const BufferPlan::Buffer&)>& allocate)
    : buffer_of_(std::move(plan.buffer_of)), output_of_(std::move(plan.output_of)) {
  for (const BufferPlan::Buffer& buffer : plan.buffers) {
    buffers_.push_back(allocate(buffer));
  }
}

std::uint8_t* Buffers::address(const Value& value) const {
  return buffers_[buffer_of_[value.id].value()].bytes.get();
}

ImageView Buffers::view(const Value& value) const {
  const Allocation& buffer = buffers_[buffer_of_[value.id].value()];
  if (value.has_rows()) {
    return lay_out(value.info, buffer.memory, buffer.bytes.get());
  }
  ImageView bytes{value.info, buffer.memory};
  bytes.planes[0].data = buffer.bytes.get();
  return bytes;
}

ConstImageView Buffers::view_of(const Value& value, const Job& job) const {
  if (value.input_number) {
    return job.inputs.at(*value.input_number).value();
  }
  const std::optional<std::size_t>& output = output_of_[value.id];
  return output ? tagged(job.outputs.at(*output).value(), value) : view(value);
}

std::optional<ImageView> Buffers::target_of(const Pass& pass, const Job& job) const {
  const Value& result = pass.result();
  if (pass.store == Pass::Store::nothing) {
    return std::nullopt;
  }
  if (pass.store == Pass::Store::buffer && !output_of_[result.id]) {
    return view(result);
  }
  const std::optional<ImageView>& output =
      job.outputs.at(pass.store == Pass::Store::output ? 0 : *output_of_[result.id]);
  return output ? std::optional(tagged(*output, result)) : std::nullopt;
}

std::string constants_of(const Graph& graph) {
  std::string text;
  for (const Value* painted : graph.paintings()) {
    text += painted->painting->identity + '\n';
  }
  for (const Node& node : graph.nodes) {
    text += node.output->is_constant ? node.stage + '\n' : "";
  }
  return text;
}

} // namespace rowflow::detail
