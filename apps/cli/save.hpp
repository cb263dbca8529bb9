#pragma once

#include <rowflow/image.hpp>
#include <rowflow/io.hpp>
#include <rowflow/tensor.hpp>

#include <optional>
#include <string>

namespace rowflow::cli {

/// `rowflow::save`, with Ctrl-C and the like held back until it is over, so that they leave no
/// temporary file. An image that holds a `tensor` is saved as .npy.
void save_uninterrupted(const ConstImageView& image, const std::string& path, IfExists if_exists,
                        const std::optional<TensorInfo>& tensor = std::nullopt);

} // namespace rowflow::cli
