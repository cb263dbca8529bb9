#pragma once

#include <rowflow/rowflow.hpp>

#include <string>
#include <vector>

namespace rowflow::cli {

/// The image of an `input` or an `output` stage.
struct NamedImage {
  std::string name;
  Image image;
};

using NamedImages = std::vector<NamedImage>;

/// One for each `output` of the filter's chain, in its order.
inline NamedImages further_outputs(const Device& device, const Filter& filter) {
  NamedImages images;
  for (const std::string& name : filter.chain().outputs()) {
    images.push_back({name, Image(device, filter.output_info(name))});
  }
  return images;
}

inline SubmitOptions with_images(const NamedImages& inputs, NamedImages& outputs) {
  SubmitOptions options;
  for (const NamedImage& input : inputs) {
    options.with_input(input.name, input.image);
  }
  for (NamedImage& output : outputs) {
    options.with_output(output.name, output.image);
  }
  return options;
}

} // namespace rowflow::cli
