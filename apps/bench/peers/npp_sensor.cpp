// NPP's counterparts of gamma, lut, debayer, white_balance and color_matrix.

#include "cases/catalogue.hpp"
#include "common/text.hpp"
#include "peers/camera.hpp"
#include "peers/npp.hpp"

#include <cmath>

namespace rowflow::bench {
namespace {

using Calls = std::vector<Job>;

/// NPP takes green from the two neighbours along an edge, and we from all four. That moves it by up
/// to half the noise, and further at the edges.
constexpr Tolerance kDirectedGreen{kSceneNoise / 2.0 + 1, 0.02};
/// Luma and chroma average that out, but the matrix amplifies it, and so does gamma in the dark.
constexpr Tolerance kDeveloped{kSceneNoise / 2.0 + 1, 0.05};

/// A matrix, with an offset after each row.
struct Twist {
  Npp32f rows[3][4];
};

Twist twist_of(const Matrix& matrix, const Channels& offsets = {}) {
  Twist twist{};
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    std::copy(matrix[row].begin(), matrix[row].end(), twist.rows[row]);
    twist.rows[row][3] = offsets[row];
  }
  return twist;
}

/// RGB is a gray frame of three times the width, if its channels share a table.
Job look_up_samples(Npp& npp, const Case& spec) {
  return [call = NPP_CALL(npp, "icc", nppiLUTPalette_8u_C1R),
          table = npp.upload(curve_of(spec))](From from, To to) {
    call(data(from), step(from), data(to), step(to),
         NppiSize{static_cast<int>(row_bytes(to.info)), to.info.height}, data(table), 8);
  };
}

Job look_up_pixels(Npp& npp, const std::array<std::shared_ptr<Buffer>, 3>& tables) {
  // A graph may keep the address of the array, so that lasts as long as the job.
  const auto addresses = std::make_shared<std::vector<const Npp8u*>>();
  for (const std::shared_ptr<Buffer>& table : tables) {
    addresses->push_back(data(table));
  }
  return [call = NPP_CALL(npp, "icc", nppiLUTPalette_8u_C3R), tables, addresses](From from, To to) {
    call(data(from), step(from), data(to), step(to), size_of(to), addresses->data(), 8);
  };
}

Contender curve_by_sample(Npp& npp, const Case& spec) {
  return sequence({look_up_samples(npp, spec)}, kExact);
}

Contender curve_by_pixel(Npp& npp, const Case& spec) {
  const std::shared_ptr<Buffer> table = npp.upload(curve_of(spec));
  return sequence({look_up_pixels(npp, {table, table, table})}, kExact);
}

template <class Sample, class Call> Job demosaic(const Call& call) {
  return [=](From from, To to) {
    call(data<Sample>(from), step(from), size_of(from), whole(from), data<Sample>(to), step(to),
         NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED);
  };
}

Job demosaic_8(Npp& npp) { return demosaic<Npp8u>(NPP_CALL(npp, "icc", nppiCFAToRGB_8u_C1C3R)); }

Contender debayer_8(Npp& npp, const Case& /*spec*/) {
  return sequence({demosaic_8(npp)}, kDirectedGreen);
}

Contender debayer_16(Npp& npp, const Case& /*spec*/) {
  return sequence({demosaic<Npp16u>(NPP_CALL(npp, "icc", nppiCFAToRGB_16u_C1C3R))},
                  {kDirectedGreen.levels * 0x101, kDirectedGreen.outlier_share});
}

/// `gains` is asked at each frame.
Job mix(Npp& npp, const Case& spec, const std::function<Channels()>& gains) {
  return [gains, call = NPP_CALL(npp, "icc", nppiColorTwist32f_8u_C3R),
          in_place = NPP_CALL(npp, "icc", nppiColorTwist32f_8u_C3IR), matrix = matrix_of(spec),
          twist = std::make_shared<Twist>()](From from, To to) {
    *twist = twist_of(mixing(matrix, gains()));
    if (data(from) == data(to)) {
      in_place(data(to), step(to), size_of(to), twist->rows);
    } else {
      call(data(from), step(from), data(to), step(to), size_of(to), twist->rows);
    }
  };
}

Contender color_matrix(Npp& npp, const Case& spec) {
  return sequence({mix(npp, spec, [] { return Channels{1, 1, 1}; })}, kRounding);
}

Contender gains_by_twist(Npp& npp, const Case& spec) {
  return sequence({mix(npp, spec, [gains = gains_of(spec)] { return gains; })}, kRounding);
}

Contender gains_by_tables(Npp& npp, const Case& spec) {
  const auto table = [&](int channel) { return npp.upload(gain_table(gains_of(spec)[channel])); };
  return sequence({look_up_pixels(npp, {table(0), table(1), table(2)})}, kRounding);
}

/// For gains below 2, in steps of 1/128.
Contender gains_by_multiplying(Npp& npp, const Case& spec) {
  constexpr int kFractionBits = 7;
  const auto factors = std::make_shared<std::vector<Npp8u>>();
  for (const double gain : gains_of(spec)) {
    factors->push_back(static_cast<Npp8u>(std::lround(gain * (1 << kFractionBits))));
  }
  const Job job = [=, call = NPP_CALL(npp, "ial", nppiMulC_8u_C3RSfs)](From from, To to) {
    call(data(from), step(from), factors->data(), data(to), step(to), size_of(to),
         int{kFractionBits});
  };
  return sequence({job}, kRounding);
}

/// Calls that sum a frame's colours, and the gains that follow. ColorTwist takes its matrix from
/// the host, which must so wait for the sums in each frame: no graph can record that.
struct GrayWorld {
  Calls sums;
  std::function<Channels()> gains;
};

GrayWorld gray_world_of_rgb(Npp& npp, const Case& spec) {
  const NppiSize size = size_of(spec.input);
  const auto sums = npp.bytes(sizeof(Channels));
  const Job sum = [=, call = NPP_CALL(npp, "ist", nppiSum_8u_C3R),
                   scratch = npp.scratch(NPP_CALL(npp, "ist", nppiSumGetBufferHostSize_8u_C3R),
                                         size)](From from, To) {
    call(data(from), step(from), size, data(scratch), data<Npp64f>(sums));
  };
  return {{sum}, [fetch = npp.fetcher(sums)] {
            const std::vector<double> read = read_values<Npp64f>(fetch(), 3);
            return gray_world_gains({read[0], read[1], read[2]});
          }};
}

/// Interpolation keeps the means, and the mosaic has a third of the bytes. Its even rows are pixels
/// of R G R G, and its odd rows of G B G B.
GrayWorld gray_world_of_mosaic(Npp& npp, const Case& spec) {
  const NppiSize size{spec.input.width / 4, spec.input.height / 2};
  const auto sums = npp.bytes(8 * sizeof(Npp64f));
  const auto sum_from = [&](int row) -> Job {
    return [=, call = NPP_CALL(npp, "ist", nppiSum_8u_C4R),
            scratch = npp.scratch(NPP_CALL(npp, "ist", nppiSumGetBufferHostSize_8u_C4R), size)](
               From from, To) {
      call(from.planes[0].row(row), 2 * step(from), size, data(scratch),
           data<Npp64f>(sums) + 4 * row);
    };
  };
  return {{sum_from(0), sum_from(1)}, [fetch = npp.fetcher(sums)] {
            const std::vector<double> read = read_values<Npp64f>(fetch(), 8);
            return gray_world_gains({read[0] + read[2], (read[1] + read[3] + read[4] + read[6]) / 2,
                                     read[5] + read[7]});
          }};
}

Contender automatic_gains(Npp& npp, const Case& spec) {
  const GrayWorld world = gray_world_of_rgb(npp, spec);
  return sequence({world.sums.front(), mix(npp, spec, world.gains)}, kRounding, Launch::stream);
}

/// From RGB to the case's NV12, in BT.601.
using Encoder = Calls (*)(Npp&, const Frame& rgb);

Calls encode_by_i420(Npp& npp, const Frame& rgb) {
  const Frame planar = npp.frame(Format::i420, size_of(*rgb));
  return {[=, call = rgb_to_i420(npp)](From, To) { call(*rgb, *planar); },
          i420_to_nv12(npp, planar)};
}

// Not every earlier release goes to NV12 in one call.
#if NPP_VER_MAJOR >= 13
#define ROWFLOW_NPP_HAS_RGB_TO_NV12
Calls encode_directly(Npp& npp, const Frame& rgb) {
  const Twist limited =
      twist_of({{{0.2568, 0.5041, 0.0979}, {-0.1482, -0.2910, 0.4392}, {0.4392, -0.3678, -0.0714}}},
               {16, 128, 128});
  return {[=, call = NPP_CALL(npp, "icc", nppiRGBToNV12_8u_ColorTwist32f_C3P2R)](From, To to) {
    Npp8u* planes[] = {data(to, 0), data(to, 1)};
    int steps[] = {step(to, 0), step(to, 1)};
    call(data(*rgb), step(*rgb), planes, steps, size_of(to), limited.rows);
  }};
}
#endif

/// The gains go into the matrix, which saves a call.
auto develop(bool sums_mosaic, Encoder encode) {
  return [=](Npp& npp, const Case& spec) {
    const Frame rgb = npp.frame(Format::rgb, size_of(spec.input));
    const auto in_place = [&](const Job& job) -> Job {
      return [job, rgb](From, To) { job(*rgb, *rgb); };
    };
    const GrayWorld world = (sums_mosaic ? gray_world_of_mosaic : gray_world_of_rgb)(npp, spec);
    Calls calls{[rgb, job = demosaic_8(npp)](From from, To) { job(from, *rgb); }};
    for (const Job& sum : world.sums) {
      calls.push_back(sums_mosaic ? sum : in_place(sum));
    }
    calls.push_back(in_place(mix(npp, spec, world.gains)));
    calls.push_back(in_place(look_up_samples(npp, spec)));
    const Calls encoding = encode(npp, rgb);
    calls.insert(calls.end(), encoding.begin(), encoding.end());
    return sequence(calls, kDeveloped, Launch::stream);
  };
}

void add_raw_job(std::vector<NppRecipe>& recipes, const char* encoding, Encoder encode) {
  for (const bool sums_mosaic : {false, true}) {
    recipes.push_back({kRawJob, "gray8",
                       detail::concat("CFAToRGB, ", sums_mosaic ? "Sum twice" : "Sum",
                                      ", ColorTwist, LUTPalette, ", encoding),
                       develop(sums_mosaic, encode)});
  }
}

} // namespace

std::vector<NppRecipe> npp_sensor_recipes() {
  std::vector<NppRecipe> recipes{
      {"gamma(", "gray8", "LUTPalette", curve_by_sample},
      {"gamma(", "rgb", "LUTPalette_C1R", curve_by_sample},
      {"gamma(", "rgb", "LUTPalette_C3R", curve_by_pixel},
      {"lut(", "gray8", "LUTPalette", curve_by_sample},
      {"debayer(rggb)", "gray8", "CFAToRGB", debayer_8},
      {"debayer(rggb)", "gray16", "CFAToRGB", debayer_16},
      {kGivenGains, "rgb", "ColorTwist", gains_by_twist},
      {kGivenGains, "rgb", "LUTPalette", gains_by_tables},
      {kGivenGains, "rgb", "MulC", gains_by_multiplying},
      {"white_balance(auto)", "rgb", "Sum, ColorTwist", automatic_gains},
      {"color_matrix(", "rgb", "ColorTwist", color_matrix},
  };
  add_raw_job(recipes, "RGBToYCbCr420, YCbCr420_P3P2R", encode_by_i420);
#ifdef ROWFLOW_NPP_HAS_RGB_TO_NV12
  add_raw_job(recipes, "RGBToNV12_ColorTwist", encode_directly);
#endif
  return recipes;
}

} // namespace rowflow::bench
