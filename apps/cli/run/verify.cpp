#include "run/verify.hpp"

#include "common/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace rowflow::cli {
namespace {

[[noreturn]] void fail(const std::string& difference) {
  throw std::runtime_error(concat(
      "verification failed: ", difference,
      ". This is a fault in Rowflow or the hardware; --backend reference gives the right result."));
}

[[noreturn]] void fail_after_floats(const std::string& difference) {
  throw std::runtime_error(concat("verification failed: ", difference,
                                  ". Back ends round floats apart, which a later threshold, gain "
                                  "or histogram can magnify; verify the chain without those."));
}

[[noreturn]] void fail_in_row(int y) {
  fail(concat("row ", y, " differs from the reference's by more than rounding"));
}

void require_same_pixels(const ConstImageView& actual, const ConstImageView& expected) {
  for (int plane = 0; plane < plane_count(expected.info.format); ++plane) {
    const std::size_t bytes = row_bytes(expected.info, plane);
    for (int y = 0; y < plane_height(expected.info, plane); ++y) {
      const std::uint8_t* row = actual.planes.at(plane).row(y);
      const auto [got, wanted] = std::mismatch(row, row + bytes, expected.planes.at(plane).row(y));
      if (got != row + bytes) {
        fail(concat("byte ", got - row, " of row ", y, " of plane ", plane, " is ", int{*got},
                    ", and the reference gives ", int{*wanted}));
      }
    }
  }
}

/// Back ends round floats apart, by up to 1e-5 of the largest magnitude. That is at least white's,
/// since small values can be the differences of large ones.
bool are_close(const std::vector<double>& actual, const std::vector<double>& expected) {
  double largest = 1;
  for (const double value : expected) {
    largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  }
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                    [largest](double a, double b) {
                      return a == b || std::abs(a - b) <= 1e-5 * largest ||
                             (std::isnan(a) && std::isnan(b));
                    });
}

std::vector<double> float_row(const ConstImageView& image, int y) {
  std::vector<float> row(image.info.width);
  std::memcpy(row.data(), image.planes[0].row(y), row_bytes(image.info));
  return {row.begin(), row.end()};
}

void require_close_pixels(const ConstImageView& actual, const ConstImageView& expected) {
  for (int y = 0; y < expected.info.height; ++y) {
    if (!are_close(float_row(actual, y), float_row(expected, y))) {
      fail_in_row(y);
    }
  }
}

double value_of_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 0x1f;
  const int fraction = bits & 0x3ff;
  const double size = exponent == 0x1f ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                      : exponent == 0  ? std::ldexp(fraction, -24)
                                       : std::ldexp(fraction + 0x400, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

/// Floats that are close can still round to neighbouring halves.
void require_close_halves(const ConstImageView& actual, const ConstImageView& expected) {
  std::vector<std::uint16_t> got(expected.info.width);
  std::vector<std::uint16_t> wanted(got.size());
  const auto are_near = [](std::uint16_t a, std::uint16_t b) {
    return std::abs(a - b) <= 1 || are_close({value_of_half(a)}, {value_of_half(b)});
  };
  for (int y = 0; y < expected.info.height; ++y) {
    std::memcpy(got.data(), actual.planes[0].row(y), row_bytes(expected.info));
    std::memcpy(wanted.data(), expected.planes[0].row(y), row_bytes(expected.info));
    if (!std::equal(got.begin(), got.end(), wanted.begin(), are_near)) {
      fail_in_row(y);
    }
  }
}

/// An integer made from a float that rounded apart can be off by one.
void require_pixels_within_one(const ConstImageView& actual, const ConstImageView& expected) {
  const double largest = Arrays(Device::open(Backend::reference)).compare(actual, expected).largest;
  if (largest > 1) {
    fail_after_floats(concat("samples differ from the reference's by up to ", largest));
  }
}

bool agree(const Statistic& actual, const Statistic& expected) {
  if (expected.is_exact()) {
    return actual == expected;
  }
  for (int channel = 0; channel < expected.channels(); ++channel) {
    const auto agrees_in = [&](const std::string& field) {
      return are_close({actual.value(field, channel)}, {expected.value(field, channel)});
    };
    if (!are_close(actual.values(channel), expected.values(channel)) ||
        !std::all_of(expected.fields().begin(), expected.fields().end(), agrees_in)) {
      return false;
    }
  }
  return true;
}

void require_agreement(const ConstImageView& actual, const ConstImageView& expected, bool is_tensor,
                       bool is_exact) {
  if (actual.info.format == Format::grayf32) {
    require_close_pixels(actual, expected);
  } else if (is_tensor) {
    require_close_halves(actual, expected);
  } else if (!is_exact) {
    require_pixels_within_one(actual, expected);
  } else {
    require_same_pixels(actual, expected);
  }
}

} // namespace

void verify(Filter& reference, const ConstImageView& input, const ConstImageView& output,
            const Statistics& statistics, const NamedImages& inputs, const NamedImages& outputs) {
  const Chain& chain = reference.chain();
  const bool is_exact = chain.is_exact(input.info.format);
  const Device device = Device::open(Backend::reference);
  Image expected(device, reference.output_info());
  NamedImages expected_outputs = further_outputs(device, reference);
  Statistics expected_statistics;
  reference.submit(input, expected, with_images(inputs, expected_outputs))
      .wait(expected_statistics);

  require_agreement(output, expected, chain.has_before("tensor"), is_exact);
  for (std::size_t i = 0; i < expected_outputs.size(); ++i) {
    const auto& [name, image] = expected_outputs[i];
    try {
      require_agreement(outputs.at(i).image, image, chain.has_before("tensor", name), is_exact);
    } catch (const std::runtime_error& difference) {
      throw std::runtime_error(concat("output(", name, "): ", difference.what()));
    }
  }
  for (const Statistic& statistic : expected_statistics) {
    if (!agree(statistics.at(statistic.name()), statistic)) {
      (statistic.is_exact() && (is_exact || !chain.has("custom")) ? fail : fail_after_floats)(
          concat("the statistic '", statistic.name(), "' differs from the reference's"));
    }
  }
}

} // namespace rowflow::cli
