#include "support/images.hpp"

#include "common/text.hpp"
#include "image/levels.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace rowflow::test {
namespace {

using detail::concat;

constexpr int kDifferencesShown = 6;

template <class Sample> Sample load(const std::uint8_t* row, int index) {
  Sample sample{};
  std::memcpy(&sample, row + index * sizeof sample, sizeof sample);
  return sample;
}

template <class Sample> void store(std::uint8_t* row, int index, double value) {
  const auto sample = static_cast<Sample>(value);
  std::memcpy(row + index * sizeof sample, &sample, sizeof sample);
}

double load(const std::uint8_t* row, int index, int size) {
  if (size == sizeof(float)) {
    return load<float>(row, index);
  }
  return size == 1 ? row[index] : load<std::uint16_t>(row, index);
}

void store(std::uint8_t* row, int index, int size, double value) {
  const auto write = size == 1   ? store<std::uint8_t>
                     : size == 2 ? store<std::uint16_t>
                                 : store<float>;
  write(row, index, value);
}

/// Where a sample is stored: `lane` counts the samples of pixel `x` in its plane.
struct Position {
  int plane;
  int x;
  int lane;
  int y;
};

int lanes_in(Format format, int plane) {
  const auto& components = detail::layout_of(format).components;
  return std::find_if(components.begin(), components.end(),
                      [&](const detail::Component& c) { return c.plane == plane; })
      ->step;
}

template <class Visitor> void for_each_sample(const ImageInfo& info, Visitor visit) {
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    const int lanes = lanes_in(info.format, plane);
    const int count = static_cast<int>(row_bytes(info, plane)) / sample_size(info.format);
    const int rows = plane_height(info, plane);
    for (int y = 0; y < rows; ++y) {
      for (int index = 0; index < count; ++index) {
        visit(Position{plane, index / lanes, index % lanes, y}, index);
      }
    }
  }
}

template <class Source> Image fill_image(const ImageInfo& info, Source source) {
  Image image(reference_device(), info);
  const ImageView view = image.view();
  const int size = sample_size(info.format);
  for_each_sample(info, [&](const Position& at, int index) {
    store(view.planes[at.plane].row(at.y), index, size, source(at));
  });
  return image;
}

/// Rises from 0 to 1 and falls back, once for each whole number.
double triangle(double phase) { return std::abs(2 * (phase - std::floor(phase)) - 1); }

bool agree(double is, double should, double tolerance) {
  return is == should || std::abs(is - should) <= tolerance ||
         (std::isnan(is) && std::isnan(should));
}

bool same_bytes(const ConstImageView& a, const ConstImageView& b) {
  for (int plane = 0; plane < plane_count(a.info.format); ++plane) {
    const std::size_t bytes = row_bytes(a.info, plane);
    for (int y = plane_height(a.info, plane) - 1; y >= 0; --y) {
      if (std::memcmp(a.planes[plane].row(y), b.planes[plane].row(y), bytes) != 0) {
        return false;
      }
    }
  }
  return true;
}

std::string differences(const Statistic& actual, const Statistic& expected, int channel) {
  const std::vector<double>& is = actual.values(channel);
  const std::vector<double>& should = expected.values(channel);
  const std::string title = concat(expected.name(), " channel ", channel, ": ");
  if (is.size() != should.size() || actual.channels() != expected.channels()) {
    return concat(title, actual.channels(), 'x', is.size(), " values, not ", expected.channels(),
                  'x', should.size(), '\n');
  }
  int count = 0;
  double excess = 0;
  std::string first;
  for (std::size_t i = 0; i < should.size(); ++i) {
    if (is[i] == should[i]) {
      continue; // Making a label for each bin would take most of the tests' time.
    }
    const std::string label = expected.fields().empty() ? concat(i) : expected.fields()[i];
    const bool is_count = expected.operator_name() == "histogram" || label == "nonzero";
    const bool is_exact = expected.is_exact() || is_count || std::isinf(should[i]);
    if (!agree(is[i], should[i], is_exact ? 0 : 1e-5 * std::max(std::abs(should[i]), 1.0))) {
      excess += is[i] - should[i];
      if (++count <= kDifferencesShown) {
        first += concat(" [", label, "] ", detail::format_number(is[i]), " not ",
                        detail::format_number(should[i]), ';');
      }
    }
  }
  return count == 0 ? ""
                    : concat(title, count, " values differ, and their sum by ",
                             detail::format_number(excess), ':', first, '\n');
}

} // namespace

const Device& reference_device() {
  static const Device device = Device::open(Backend::reference);
  return device;
}

Image make_image(const ImageInfo& info, Content content, Random& random) {
  const double max = detail::greatest_sample(info);
  const bool is_float = max == 1;
  const Samples extremes = is_float ? Samples{0, 1, 0, 1, -0.25, 1.5} //
                                    : Samples{0, max, 0, max, 1, max - 1};
  const double phase = random.fraction();
  const auto scaled = [&](double fraction) {
    return is_float ? fraction : std::round(fraction * max);
  };
  return fill_image(info, [&](const Position& at) {
    const double shade = phase + 0.23 * (at.plane + at.lane);
    const int patch = at.x / 23 + 3 * (at.y / 13) + static_cast<int>(phase * 6);
    constexpr Content kPatches[] = {Content::smooth, Content::noise,  Content::smooth,
                                    Content::flat,   Content::smooth, Content::extremes,
                                    Content::noise};
    switch (content == Content::mixed ? kPatches[patch % std::size(kPatches)] : content) {
    case Content::flat:
      return scaled(triangle(shade));
    case Content::extremes:
      return random.pick(extremes);
    case Content::smooth:
      return scaled(0.93 * triangle(shade + at.x / 149.0 + at.y / 211.0) +
                    0.07 * random.fraction());
    default:
      return scaled(random.fraction());
    }
  });
}

Image make_image(const ImageInfo& info, const Samples& samples) {
  std::size_t next = 0;
  return fill_image(info, [&](const Position& /*at*/) { return samples[next++ % samples.size()]; });
}

Samples samples_of(const ConstImageView& image) {
  Samples samples;
  const int size = sample_size(image.info.format);
  for_each_sample(image.info, [&](const Position& at, int index) {
    samples.push_back(load(image.planes[at.plane].row(at.y), index, size));
  });
  return samples;
}

Samples filtered(const Device& device, const Chain& chain, const ConstImageView& input) {
  Filter filter(device, chain, input.info);
  Image output(device, filter.output_info());
  filter.run(input, output);
  return samples_of(output);
}

Samples filtered(const Device& device, std::string_view chain, const ImageInfo& info,
                 const Samples& samples) {
  return filtered(device, Chain::parse(chain), make_image(info, samples));
}

Image run_reference(std::string_view chain, const ConstImageView& input, Statistics& statistics) {
  Filter filter(reference_device(), Chain::parse(chain), input.info);
  Image output(reference_device(), filter.output_info());
  filter.run(input, output, statistics);
  return output;
}

Image run_reference(std::string_view chain, const ConstImageView& input) {
  Statistics unused;
  return run_reference(chain, input, unused);
}

std::string differences(const ConstImageView& actual, const ConstImageView& expected,
                        double tolerance) {
  if (!detail::same_shape(actual.info, expected.info)) {
    return concat("the image is ", detail::describe(actual.info), ", not ",
                  detail::describe(expected.info), '\n');
  }
  if (same_bytes(actual, expected)) {
    return "";
  }
  struct Fault {
    int count = 0;
    int left = kMaxSide;
    int right = 0;
    int top = kMaxSide;
    int bottom = 0;
    std::string first;
  };
  std::array<Fault, kMaxPlanes> faults;
  const int size = sample_size(actual.info.format);
  for_each_sample(actual.info, [&](const Position& at, int index) {
    const double is = load(actual.planes[at.plane].row(at.y), index, size);
    const double should = load(expected.planes[at.plane].row(at.y), index, size);
    if (agree(is, should, tolerance)) {
      return;
    }
    Fault& fault = faults[at.plane];
    fault.left = std::min(fault.left, at.x);
    fault.right = std::max(fault.right, at.x);
    fault.top = std::min(fault.top, at.y);
    fault.bottom = at.y;
    if (++fault.count <= kDifferencesShown) {
      fault.first += concat(" (", at.x, ',', at.y, ")[", at.lane, "] ", detail::format_number(is),
                            " not ", detail::format_number(should), ';');
    }
  });
  std::string text;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (const Fault& fault = faults[plane]; fault.count > 0) {
      text += concat("plane ", plane, ": ", fault.count, " samples differ in x ", fault.left, "..",
                     fault.right, ", y ", fault.top, "..", fault.bottom, ':', fault.first, '\n');
    }
  }
  return text;
}

std::string differences(const Statistics& actual, const Statistics& expected) {
  if (actual.size() != expected.size()) {
    return concat("there are ", actual.size(), " statistics, not ", expected.size(), '\n');
  }
  std::string text;
  for (const Statistic& right : expected) {
    for (int channel = 0; channel < right.channels(); ++channel) {
      text += differences(actual.at(right.name()), right, channel);
    }
  }
  return text;
}

} // namespace rowflow::test
