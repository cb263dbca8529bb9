#pragma once

#include "common/library.hpp"
#include "gpu/gpu.hpp"
#include "tasks/contender.hpp"

#include <npp.h>

#include <map>
#include <type_traits>

namespace rowflow::bench {

/// One of NPP's functions, not yet loaded. Use `NPP_FUNCTION`.
template <class Function> struct NppFunction {
  const char* part; ///< The end of its library's name, such as "if" for libnppif.
  const char* symbol;
};

/// One that is loaded, to be called without its last argument: it works on the GPU's stream.
/// A call throws on an error. Positive statuses are only warnings.
template <class Function> struct NppCall {
  Function* function;
  const char* symbol;
  NppStreamContext context;

  template <class... Arguments> void operator()(Arguments&&... arguments) const {
    NppStatus status = NPP_SUCCESS;
    try {
      if constexpr (std::is_invocable_v<Function*, Arguments&...>) {
        status = function(arguments...); // NPP 11 declares one query with no context.
      } else {
        status = function(arguments..., context);
      }
    } catch (const NppStatus& thrown) { // Some of NPP's functions let their status escape so.
      status = thrown;
    }
    if (status < NPP_SUCCESS) {
      throw Error(ErrorCode::device_failure,
                  std::string(symbol) + " gave status " + std::to_string(status));
    }
  }
};

/// Takes the answer to a query for a scratch size, whose type differs by function and by release.
class ScratchSize {
public:
  operator int*() { return &as_int_; }
  operator unsigned*() { return &as_unsigned_; }
  operator std::size_t*() { return &as_size_; }

  [[nodiscard]] std::size_t bytes() const { return as_size_ + as_unsigned_ + as_int_; }

private:
  int as_int_ = 0;
  unsigned as_unsigned_ = 0;
  std::size_t as_size_ = 0;
};

/// A frame between two calls, which lives as long as the pointer.
using Frame = std::shared_ptr<const ImageView>;

/// NVIDIA Performance Primitives. Each of its libraries is loaded when it is first needed.
class Npp {
public:
  /// Throws if NPP is not installed.
  Npp(const Device& device, const Gpu& gpu);

  template <class Function> NppCall<Function> bind(NppFunction<Function> wanted) {
    return {reinterpret_cast<Function*>(library(wanted.part).find(wanted.symbol)), wanted.symbol,
            context_};
  }

  [[nodiscard]] std::shared_ptr<Buffer> bytes(std::size_t size) const {
    return device_bytes(device_, size);
  }

  /// Device memory of the size that `query(arguments..., &size)` asks for.
  template <class Query, class... Arguments>
  std::shared_ptr<Buffer> scratch(const Query& query, Arguments... arguments) const {
    ScratchSize size;
    query(arguments..., size);
    return bytes(size.bytes());
  }

  template <class Value> std::shared_ptr<Buffer> upload(const std::vector<Value>& values) const {
    std::shared_ptr<Buffer> buffer = bytes(values.size() * sizeof(Value));
    gpu_.copy(reinterpret_cast<const std::uint8_t*>(values.data()), buffer->data(), buffer->size());
    gpu_.finish();
    return buffer;
  }

  /// A call that waits for the stream, and gives a copy of `buffer` that the CPU can read.
  [[nodiscard]] std::function<const std::uint8_t*()>
  fetcher(const std::shared_ptr<Buffer>& buffer) const;

  /// Every frame of a ring reuses it, as an application's would.
  [[nodiscard]] Frame frame(Format format, NppiSize size) const;

private:
  const detail::SharedLibrary& library(const std::string& part);

  const Device& device_;
  const Gpu& gpu_;
  NppStreamContext context_;
  std::map<std::string, detail::SharedLibrary> libraries_;
};

// Takes the signature from NPP's header, without linking to the function.
#define NPP_FUNCTION(part, function) (NppFunction<decltype(function##_Ctx)>{part, #function "_Ctx"})
#define NPP_CALL(npp, part, function) (npp).bind(NPP_FUNCTION(part, function))

template <class Sample = Npp8u> Sample* data(const ImageView& frame, int plane = 0) {
  return reinterpret_cast<Sample*>(frame.planes[plane].data);
}
template <class Value = Npp8u> Value* data(const std::shared_ptr<Buffer>& buffer) {
  return reinterpret_cast<Value*>(buffer->data());
}
inline int step(const ImageView& frame, int plane = 0) {
  return static_cast<int>(frame.planes[plane].pitch);
}
inline NppiSize size_of(const ImageInfo& info) { return {info.width, info.height}; }
inline NppiSize size_of(const ImageView& frame) { return size_of(frame.info); }
inline NppiRect whole(const ImageView& frame) {
  return {0, 0, frame.info.width, frame.info.height};
}

inline constexpr NppiPoint kOrigin{0, 0};

using NppMaker = std::function<Contender(Npp&, const Case&)>;

/// By way of a gray8 frame, of the input's size or, if `first` transposes, of that turned.
NppMaker one_then_other(const NppMaker& first, const NppMaker& second, bool transposes = false);

/// One of NPP's ways to the result of some cases.
struct NppRecipe {
  /// A case's name, or its start if this ends with a comma or a bracket that opens.
  std::string name;
  std::string format;
  std::string way;
  NppMaker make;
};

std::vector<NppRecipe> npp_point_recipes();
std::vector<NppRecipe> npp_window_recipes();
std::vector<NppRecipe> npp_number_recipes();
std::vector<NppRecipe> npp_resampling_recipes();
std::vector<NppRecipe> npp_sensor_recipes();
std::vector<NppRecipe> npp_inspection_recipes();

// Conversions that are cases of their own, and steps of the camera's jobs too.

Job nv12_to_rgb(Npp& npp); ///< In BT.709.
Job rgb_to_i420(Npp& npp); ///< In BT.601.
/// Writes `planar` as the case's output.
Job i420_to_nv12(Npp& npp, const Frame& planar);

inline constexpr Tolerance kExact{};
/// NPP truncates, or rounds a tie to even, where we round half up or floor a root.
inline constexpr Tolerance kRounding{1};
inline constexpr Tolerance kFloatRounding{1e-4};

} // namespace rowflow::bench
