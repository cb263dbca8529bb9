#pragma once

// NNStreamer's `other/tensors`, with one static tensor in each buffer.

#include "common/handles.hpp"

#include <rowflow/tensor.hpp>

#include <string>
#include <vector>

namespace rowflow::gst::tensor_caps {

/// Of either type, and any shape and rate.
Owned<GstCaps> any();

/// Tensors of any shape, at the rates of `video`. `storage` is the chain's output format.
Owned<GstStructure> made_from(const GstStructure* video, Format storage);
/// Raw video of any format and size, at the rates of `tensors`. Null if they are of another type.
Owned<GstStructure> source_of(const GstStructure* tensors, Format storage);

/// The `dimensions` that a structure allows. None if it allows any.
std::vector<std::string> shapes_in(const GstStructure* tensors);
bool has_shape(const TensorInfo& tensor, const std::string& shape);
/// The size of picture that such dimensions mean in each layout. None if they are malformed.
std::vector<TensorInfo> readings_of(const std::string& shape);

/// Fixed caps for `tensor`, at the rate of `video`.
Owned<GstCaps> of(const TensorInfo& tensor, const GstStructure* video);

/// The same caps with any shape, to ask downstream with.
Owned<GstCaps> with_any_shape(const GstCaps* caps);
/// NNStreamer leaves the number of trailing ones in a shape open, but caps compare it as text. This
/// writes the shape of `caps` as `wanted` does, if that has the same one.
void spell_as(GstCaps* caps, const GstCaps* wanted);

} // namespace rowflow::gst::tensor_caps
