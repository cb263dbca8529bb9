// NPP's counterparts of the operators that look at one pixel: arithmetic, geometry and conversion.

#include "peers/npp.hpp"

namespace rowflow::bench {
namespace {

/// NPP's colour coefficients have three digits, and it truncates. It also clamps colours that are
/// out of range in an order of its own.
constexpr Tolerance kColour{2, 0.02};

/// For the functions that take two frames, a size and then `extra`.
template <class In = Npp8u, class Out = Npp8u, class Function, class... Extra>
NppMaker frame_to_frame(const Tolerance& tolerance, Function function, Extra... extra) {
  return [=](Npp& npp, const Case&) {
    const Job job = [=, call = npp.bind(function)](From from, To to) {
      call(data<In>(from), step(from), data<Out>(to), step(to), size_of(from), extra...);
    };
    return Contender{job, tolerance};
  };
}

/// For those that take a constant between the frames.
template <class Function, class Extra>
NppMaker with_constant(const Tolerance& tolerance, Function function, Npp8u constant, Extra extra) {
  return [=](Npp& npp, const Case&) {
    const Job job = [=, call = npp.bind(function)](From from, To to) {
      call(data(from), step(from), constant, data(to), step(to), size_of(to), extra);
    };
    return Contender{job, tolerance};
  };
}

auto copy_from(NppiPoint corner) {
  return [=](Npp& npp, const Case&) {
    return Contender{[=, call = NPP_CALL(npp, "idei", nppiCopy_8u_C1R)](From from, To to) {
      call(from.planes[0].row(corner.y) + corner.x, step(from), data(to), step(to), size_of(to));
    }};
  };
}

NppMaker mirror(NppiAxis axis) {
  return frame_to_frame(kExact, NPP_FUNCTION("ig", nppiMirror_8u_C1R), axis);
}

template <class Element, class Function> NppMaker transpose_array(Function function) {
  return [=](Npp& npp, const Case& spec) {
    const Size size = spec.array->size(spec.input);
    return Contender{[size, call = npp.bind(function)](From from, To to) {
      call(data<Element>(from), step(from), data<Element>(to), step(to),
           NppiSize{size.width, size.height});
    }};
  };
}

/// NPP turns anticlockwise about the first pixel, and then shifts.
auto quarter_turn(bool clockwise) {
  return [=](Npp& npp, const Case&) {
    return Contender{[=, call = NPP_CALL(npp, "ig", nppiRotate_8u_C1R)](From from, To to) {
      call(data(from), size_of(from), step(from), whole(from), data(to), step(to), whole(to),
           clockwise ? -90.0 : 90.0, clockwise ? to.info.width - 1.0 : 0.0,
           clockwise ? 0.0 : to.info.height - 1.0, NPPI_INTER_NN);
    }};
  };
}

Contender from_nv12(Npp& npp, const Case& /*spec*/) { return {nv12_to_rgb(npp), kColour}; }

Contender i420_to_rgb(Npp& npp, const Case& /*spec*/) {
  return {[call = NPP_CALL(npp, "icc", nppiYCbCr420ToRGB_8u_P3C3R)](From from, To to) {
            const Npp8u* planes[] = {data(from, 0), data(from, 1), data(from, 2)};
            int steps[] = {step(from, 0), step(from, 1), step(from, 2)};
            call(planes, steps, data(to), step(to), size_of(to));
          },
          kColour};
}

Contender to_i420(Npp& npp, const Case& /*spec*/) { return {rgb_to_i420(npp), kColour}; }

} // namespace

Job nv12_to_rgb(Npp& npp) {
  return [call = NPP_CALL(npp, "icc", nppiNV12ToRGB_709CSC_8u_P2C3R)](From from, To to) {
    const Npp8u* planes[] = {data(from, 0), data(from, 1)};
    call(planes, step(from), data(to), step(to), size_of(to));
  };
}

Job rgb_to_i420(Npp& npp) {
  return [call = NPP_CALL(npp, "icc", nppiRGBToYCbCr420_8u_C3P3R)](From from, To to) {
    Npp8u* planes[] = {data(to, 0), data(to, 1), data(to, 2)};
    int steps[] = {step(to, 0), step(to, 1), step(to, 2)};
    call(data(from), step(from), planes, steps, size_of(to));
  };
}

std::vector<NppRecipe> npp_point_recipes() {
  static constexpr int kRgbaOrder[] = {0, 1, 2, 3}; // 3 stands for the constant.
  const NppMaker transpose = frame_to_frame(kExact, NPP_FUNCTION("idei", nppiTranspose_8u_C1R));
  return {
      {"copy", "gray8", "Copy", copy_from(kOrigin)},
      {"crop(101, 50,", "gray8", "Copy", copy_from({101, 50})},
      {"add(155)", "gray8", "AddC",
       with_constant(kExact, NPP_FUNCTION("ial", nppiAddC_8u_C1RSfs), 155, 0)},
      // Times 3, shifted right by 1.
      {"gain(1.5)", "gray8", "MulC",
       with_constant(kRounding, NPP_FUNCTION("ial", nppiMulC_8u_C1RSfs), 3, 1)},
      {"invert", "gray8", "Not", frame_to_frame(kExact, NPP_FUNCTION("ial", nppiNot_8u_C1R))},
      {"threshold(40)", "gray8", "CompareC",
       with_constant(kExact, NPP_FUNCTION("itc", nppiCompareC_8u_C1R), 40, NPP_CMP_GREATER)},
      {"flip(horizontal)", "gray8", "Mirror", mirror(NPP_VERTICAL_AXIS)},
      {"flip(vertical)", "gray8", "Mirror", mirror(NPP_HORIZONTAL_AXIS)},
      {"rotate(180)", "gray8", "Mirror", mirror(NPP_BOTH_AXIS)},
      {"rotate(90)", "gray8", "Transpose, Mirror",
       one_then_other(transpose, mirror(NPP_VERTICAL_AXIS), true)},
      {"rotate(90)", "gray8", "Rotate", quarter_turn(true)},
      {"rotate(270)", "gray8", "Transpose, Mirror",
       one_then_other(transpose, mirror(NPP_HORIZONTAL_AXIS), true)},
      {"rotate(270)", "gray8", "Rotate", quarter_turn(false)},
      {"transpose", "gray8", "Transpose", transpose},
      {"transpose", "uint16", "Transpose",
       transpose_array<Npp16u>(NPP_FUNCTION("idei", nppiTranspose_16u_C1R))},
      {"transpose", "uint32", "Transpose",
       transpose_array<Npp32s>(NPP_FUNCTION("idei", nppiTranspose_32s_C1R))},
      // A pixel of four 16-bit channels is an element of 8 bytes.
      {"transpose", "uint64", "Transpose",
       transpose_array<Npp16u>(NPP_FUNCTION("idei", nppiTranspose_16u_C4R))},
      {"gray", "rgb", "RGBToGray",
       frame_to_frame(kRounding, NPP_FUNCTION("icc", nppiRGBToGray_8u_C3C1R))},
      {"convert(rgb)", "nv12", "NV12ToRGB_709CSC", from_nv12},
      {"convert(rgb)", "i420", "YCbCr420ToRGB", i420_to_rgb},
      {"convert(i420)", "rgb", "RGBToYCbCr420", to_i420},
      {"convert(rgba)", "rgb", "SwapChannels",
       frame_to_frame(kExact, NPP_FUNCTION("idei", nppiSwapChannels_8u_C3C4R), kRgbaOrder,
                      Npp8u{255})},
      {"convert(gray8)", "gray16", "Scale",
       frame_to_frame<Npp16u>(kRounding, NPP_FUNCTION("idei", nppiScale_16u8u_C1R),
                              NPP_ALG_HINT_FAST)},
      {"convert(grayf32)", "gray8", "Scale",
       frame_to_frame<Npp8u, Npp32f>(kFloatRounding, NPP_FUNCTION("idei", nppiScale_8u32f_C1R),
                                     0.0F, 1.0F)},
  };
}

} // namespace rowflow::bench
