// NPP's counterparts of resize, undistort, remap and tensor.

#include "cases/catalogue.hpp"
#include "common/text.hpp"
#include "peers/camera.hpp"
#include "peers/npp.hpp"

namespace rowflow::bench {
namespace {

using Calls = std::vector<Job>;

/// ResizeSqrPixel takes the scale as a rounded number, and may so leave out a row or a column.
constexpr Tolerance kCentred{1, 0.005};
/// NPP does not round positions to 1/32 pixel. That is 4 levels each way across the hardest edge.
constexpr Tolerance kUnroundedPositions{9};
/// A level of chroma is two of blue, and NPP's conversion is as far off again.
constexpr Tolerance kCentredThenConverted{4, 0.02};
/// The same for noise, when chroma is sampled elsewhere.
constexpr Tolerance kOffCentreThenConverted{2 * kOffCentre.levels, kOffCentre.outlier_share};

/// Only ResizeSqrPixel documents where it samples, which is at pixel centres.
enum class Resizer { plain, square_pixel };

/// A plane of a planar frame, as a frame of its own.
ImageView plane_of(const ImageView& frame, int plane) {
  return {{Format::gray8, static_cast<int>(row_bytes(frame.info, plane)),
           plane_height(frame.info, plane)},
          frame.memory,
          {frame.planes[plane]}};
}

/// Of three with one signature, the function for so many channels.
template <class Call> Call by_channels(Format format, Call one, Call three, Call four) {
  return format == Format::rgb ? three : format == Format::rgba ? four : one;
}

Job resize_call(Npp& npp, Resizer resizer, Format format, int mode) {
  if (resizer == Resizer::plain) {
    const auto call =
        by_channels(format, NPP_CALL(npp, "ig", nppiResize_8u_C1R),
                    NPP_CALL(npp, "ig", nppiResize_8u_C3R), NPP_CALL(npp, "ig", nppiResize_8u_C4R));
    return [=](From from, To to) {
      call(data(from), step(from), size_of(from), whole(from), data(to), step(to), size_of(to),
           whole(to), mode);
    };
  }
  const auto call = by_channels(format, NPP_CALL(npp, "ig", nppiResizeSqrPixel_8u_C1R),
                                NPP_CALL(npp, "ig", nppiResizeSqrPixel_8u_C3R),
                                NPP_CALL(npp, "ig", nppiResizeSqrPixel_8u_C4R));
  return [=](From from, To to) {
    call(data(from), size_of(from), step(from), whole(from), data(to), step(to), whole(to),
         1.0 * to.info.width / from.info.width, 1.0 * to.info.height / from.info.height, 0.0, 0.0,
         mode);
  };
}

Job remap_call(Npp& npp, Format format, const FloatMaps& maps) {
  const auto call =
      by_channels(format, NPP_CALL(npp, "ig", nppiRemap_8u_C1R),
                  NPP_CALL(npp, "ig", nppiRemap_8u_C3R), NPP_CALL(npp, "ig", nppiRemap_8u_C4R));
  const auto pitch = static_cast<int>(maps.size.width * sizeof(Npp32f));
  return [=, x = npp.upload(maps.x), y = npp.upload(maps.y)](From from, To to) {
    call(data(from), size_of(from), step(from), whole(from), data<Npp32f>(x), pitch,
         data<Npp32f>(y), pitch, data(to), step(to), size_of(to), NPPI_INTER_LINEAR);
  };
}

/// From the case's NV12 to the I420 of `result`. No geometry function takes pairs of samples, so
/// chroma has to be split.
Calls on_planes(Npp& npp, const Case& spec, const Job& luma, const Job& chroma,
                const Frame& result) {
  const Frame planar = npp.frame(Format::i420, size_of(spec.input));
  Calls calls{[=, split = NPP_CALL(npp, "icc", nppiYCbCr420_8u_P2P3R)](From from, To) {
    Npp8u* planes[] = {data(*planar, 0), data(*planar, 1), data(*planar, 2)};
    int steps[] = {step(*planar, 0), step(*planar, 1), step(*planar, 2)};
    split(data(from, 0), step(from, 0), data(from, 1), step(from, 1), planes, steps, size_of(from));
  }};
  for (int plane = 0; plane < 3; ++plane) {
    calls.emplace_back([=, job = plane == 0 ? luma : chroma](From, To) {
      job(plane_of(*planar, plane), plane_of(*result, plane));
    });
  }
  return calls;
}

Calls on_nv12(Npp& npp, const Case& spec, NppiSize output, const Job& luma, const Job& chroma) {
  const Frame planar = npp.frame(Format::i420, output);
  Calls calls = on_planes(npp, spec, luma, chroma, planar);
  calls.push_back(i420_to_nv12(npp, planar));
  return calls;
}

auto resize(Resizer resizer) {
  return [=](Npp& npp, const Case& spec) {
    const detail::Stage stage = stage_of(spec, "resize");
    const std::string& method = stage.word("method");
    const int mode = method == "linear" ? NPPI_INTER_LINEAR
                     : method == "area" ? NPPI_INTER_SUPER
                                        : NPPI_INTER_NN;
    const bool is_centred =
        method == "area" || (method == "linear" && resizer == Resizer::square_pixel);
    const Job call = resize_call(npp, resizer, spec.input.format, mode);
    const NppiSize output{stage.integer("width"), stage.integer("height")};
    return sequence(spec.input.format == Format::nv12 ? on_nv12(npp, spec, output, call, call)
                                                      : Calls{call},
                    is_centred ? kCentred : kOffCentre);
  };
}

Contender remap(Npp& npp, const Case& spec) {
  const Format format = spec.input.format;
  const Job main = remap_call(npp, format, maps_of(spec));
  return sequence(format == Format::nv12 ? on_nv12(npp, spec, size_of(spec.input), main,
                                                   remap_call(npp, format, maps_of(spec, 2)))
                                         : Calls{main},
                  kUnroundedPositions);
}

/// `colour` goes at `corner` of three planes of bytes, whose padding is written once. Scale then
/// widens and normalises each in one call. With no `colour` it is the case's frame.
void add_tensor(Npp& npp, const Case& spec, const Frame& colour, NppiSize size, NppiPoint corner,
                Calls& calls) {
  const std::size_t plane_size = static_cast<std::size_t>(size.width) * size.height;
  const auto bytes = npp.upload(std::vector<Npp8u>(3 * plane_size));
  calls.emplace_back([=, split = NPP_CALL(npp, "idei", nppiCopy_8u_C3P3R)](From from, To) {
    const ImageView& source = colour ? *colour : from;
    Npp8u* first = data(bytes) + corner.y * size.width + corner.x;
    Npp8u* planes[] = {first, first + plane_size, first + 2 * plane_size};
    if (source.info.format == Format::bgr) {
      std::swap(planes[0], planes[2]);
    }
    split(data(source), step(source), planes, size.width, size_of(source));
  });
  const std::array<Span, 3> spans = spans_of(spec);
  for (int channel = 0; channel < 3; ++channel) {
    calls.emplace_back([=, span = spans.at(channel),
                        scale = NPP_CALL(npp, "idei", nppiScale_8u32f_C1R)](From, To to) {
      scale(data(bytes) + channel * plane_size, size.width, data<Npp32f>(to) + channel * plane_size,
            step(to), size, static_cast<Npp32f>(span.low), static_cast<Npp32f>(span.high));
    });
  }
}

Contender tensor(Npp& npp, const Case& spec) {
  Calls calls;
  add_tensor(npp, spec, nullptr, size_of(spec.input), kOrigin, calls);
  return sequence(calls, kFloatRounding);
}

/// The rest of feeding a network, once `calls` have made the letterbox's picture.
Contender from_picture(Npp& npp, const Case& spec, const Frame& picture, Calls calls,
                       const Tolerance& in_levels) {
  const Letterbox box = letterbox_of(spec);
  add_tensor(npp, spec, picture, {box.frame.width, box.frame.height},
             {box.picture.x, box.picture.y}, calls);
  Contender contender = sequence(calls, in_tensor(spec, in_levels));
  contender.numbers = [box](const std::uint8_t* /*answer*/) { return box.numbers; };
  return contender;
}

NppiSize picture_size(const Case& spec) {
  const Rect picture = letterbox_of(spec).picture;
  return {picture.width, picture.height};
}

auto convert_then_resize(Resizer resizer) {
  return [=](Npp& npp, const Case& spec) {
    const Frame large = npp.frame(Format::rgb, size_of(spec.input));
    const Frame picture = npp.frame(Format::rgb, picture_size(spec));
    const Job convert = [=, call = nv12_to_rgb(npp)](From from, To) { call(from, *large); };
    const Job shrink = [=, call = resize_call(npp, resizer, Format::rgb, NPPI_INTER_LINEAR)](
                           From, To) { call(*large, *picture); };
    return from_picture(npp, spec, picture, {convert, shrink}, kOffCentreThenConverted);
  };
}

/// From I420, NPP has BT.709 only to BGR.
auto resize_then_convert(Resizer resizer) {
  return [=](Npp& npp, const Case& spec) {
    const Frame small = npp.frame(Format::i420, picture_size(spec));
    const Frame picture = npp.frame(Format::bgr, picture_size(spec));
    const Job shrink = resize_call(npp, resizer, Format::gray8, NPPI_INTER_LINEAR);
    Calls calls = on_planes(npp, spec, shrink, shrink, small);
    calls.emplace_back(
        [=, call = NPP_CALL(npp, "icc", nppiYCbCr420ToBGR_709CSC_8u_P3C3R)](From, To) {
          const Npp8u* planes[] = {data(*small, 0), data(*small, 1), data(*small, 2)};
          int steps[] = {step(*small, 0), step(*small, 1), step(*small, 2)};
          call(planes, steps, data(*picture), step(*picture), size_of(*picture));
        });
    return from_picture(npp, spec, picture, calls,
                        resizer == Resizer::plain ? kOffCentreThenConverted
                                                  : kCentredThenConverted);
  };
}

} // namespace

Job i420_to_nv12(Npp& npp, const Frame& planar) {
  return [=, join = NPP_CALL(npp, "icc", nppiYCbCr420_8u_P3P2R)](From, To to) {
    const Npp8u* planes[] = {data(*planar, 0), data(*planar, 1), data(*planar, 2)};
    int steps[] = {step(*planar, 0), step(*planar, 1), step(*planar, 2)};
    join(planes, steps, data(to, 0), step(to, 0), data(to, 1), step(to, 1), size_of(to));
  };
}

std::vector<NppRecipe> npp_resampling_recipes() {
  const std::string to_tensor = "Copy_C3P3R, Scale thrice";
  const auto split_for = [](const std::string& call) {
    return "YCbCr420_P2P3R, " + call + " thrice, ";
  };
  std::vector<NppRecipe> recipes{
      {"tensor(", "rgb", to_tensor, tensor},
      {kUndistort, "nv12", split_for("Remap") + "YCbCr420_P3P2R", remap}};
  for (const char* format : {"gray8", "rgb"}) {
    recipes.push_back({kUndistort, format, "Remap", remap});
    recipes.push_back({"remap(", format, "Remap", remap});
  }
  for (const Resizer resizer : {Resizer::plain, Resizer::square_pixel}) {
    const char* call = resizer == Resizer::plain ? "Resize" : "ResizeSqrPixel";
    for (const char* format : {"gray8", "rgb", "rgba"}) {
      recipes.push_back({"resize(", format, call, resize(resizer)});
    }
    recipes.push_back({"resize(", "nv12", split_for(call) + "YCbCr420_P3P2R", resize(resizer)});
    recipes.push_back({kNetworkJob, "nv12",
                       detail::concat("NV12ToRGB_709CSC, ", call, ", ", to_tensor),
                       convert_then_resize(resizer)});
    recipes.push_back({kNetworkJob, "nv12",
                       detail::concat(split_for(call), "YCbCr420ToBGR_709CSC, ", to_tensor),
                       resize_then_convert(resizer)});
  }
  return recipes;
}

} // namespace rowflow::bench
