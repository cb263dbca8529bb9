#include "resources/frame_fit.hpp"

#include "common/text.hpp"
#include "resources/pixel_map.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rowflow::detail {
namespace {

/// What an even sample of a map's positions shows.
struct MapSurvey {
  std::size_t placed = 0; ///< Not those before the frame or NaN, which are outside at any size.
  std::size_t inside = 0;
  double median_x = NAN;
  double median_y = NAN;
};

double median_position(std::vector<double>& positions) {
  const auto middle = positions.begin() + positions.size() / 2;
  std::nth_element(positions.begin(), middle, positions.end());
  return *middle;
}

MapSurvey survey_of(const PixelMap& map, Size frame) {
  constexpr int kMostRows = 64;
  constexpr int kMostColumns = 256;
  const int row_step = (map.height + kMostRows - 1) / kMostRows;
  const int column_step = (map.width + kMostColumns - 1) / kMostColumns;
  MapSurvey survey;
  std::vector<double> row(std::size_t{2} * map.width);
  std::vector<double> xs;
  std::vector<double> ys;
  for (int y = row_step / 2; y < map.height; y += row_step) {
    map.row(y, row.data());
    for (int i = column_step / 2; i < map.width; i += column_step) {
      const double from_x = row[2 * i];
      const double from_y = row[2 * i + 1];
      if (std::isfinite(from_x) && std::isfinite(from_y)) {
        xs.push_back(from_x);
        ys.push_back(from_y);
        const bool is_placed = from_x > -1 && from_y > -1;
        survey.placed += is_placed ? 1 : 0;
        survey.inside += is_placed && from_x < frame.width && from_y < frame.height ? 1 : 0;
      }
    }
  }
  if (!xs.empty()) {
    survey.median_x = median_position(xs);
    survey.median_y = median_position(ys);
  }
  return survey;
}

/// A map does not say what it was made for. Most are of that size, and keep its middle in place.
void require_map_fits(const PixelMap& map, Size frame) {
  constexpr int kLeastTellingSide = 16;
  const MapSurvey survey = survey_of(map, frame);
  const bool is_frame_size = map.width == frame.width && map.height == frame.height;
  if (!is_frame_size && std::min(map.width, map.height) >= kLeastTellingSide &&
      offset_from_middle(survey.median_x, survey.median_y, {map.width, map.height}) < 0.1 &&
      offset_from_middle(survey.median_x, survey.median_y, frame) > 0.1) {
    fail(ErrorCode::file, "the map seems to be for frames of ", map.width, 'x', map.height,
         ", not ", frame.width, 'x', frame.height, ". To scale it, add made_for=[", map.width, ' ',
         map.height, "]. To use it as it is, add made_for=frame.");
  }
  if (is_frame_size && offset_from_middle(survey.median_y, survey.median_x, frame) < 0.05 &&
      offset_from_middle(survey.median_x, survey.median_y, frame) > 0.15) {
    fail(ErrorCode::file,
         "the map seems to have y before x. Swap them. To use it as it is, add made_for=frame.");
  }
  // A view from above may be mostly outside by design, but not nearly all.
  if (survey.inside * (is_frame_size ? 100 : 10) <= survey.placed) {
    fail(ErrorCode::file, "the map misses a ", frame.width, 'x', frame.height,
         " frame: ", survey.inside == 0 ? "" : "nearly ",
         "all its positions lie outside. Say what size it was "
         "made for, as in made_for=[1280 720]. To use it as it is, add made_for=frame.");
  }
}

} // namespace

double offset_from_middle(double x, double y, Size frame) {
  return std::max(std::abs((x + 0.5) / frame.width - 0.5),
                  std::abs((y + 0.5) / frame.height - 0.5));
}

// A real lens's centre is seldom a tenth out. That of 720p is a sixth out in 1080p.
bool misses_middle(double x, double y, Size frame) {
  return !(offset_from_middle(x, y, frame) <= 0.15);
}

FrameScale scale_between(std::string_view what, Size made_for, Size frame) {
  // The smaller may be rounded by a pixel, as 854x480 is from 1920x1080.
  const auto across = std::int64_t{made_for.width} * frame.height;
  const auto down = std::int64_t{made_for.height} * frame.width;
  if (made_for.width < 1 || made_for.height < 1 ||
      std::abs(across - down) >
          std::max({made_for.width, made_for.height, frame.width, frame.height})) {
    fail(ErrorCode::file, "the ", what, " is for frames of ", made_for.width, 'x', made_for.height,
         ", not ", frame.width, 'x', frame.height,
         ", which have another shape. Make one for this size, or put the stage before any crop.");
  }
  return {static_cast<double>(frame.width) / made_for.width,
          static_cast<double>(frame.height) / made_for.height};
}

PixelMap fitted_map(PixelMap map, Size frame, std::optional<Size> made_for) {
  if (!made_for) {
    require_map_fits(map, frame);
    return map;
  }
  if (made_for->width == frame.width && made_for->height == frame.height) {
    return map;
  }
  return {map.width, map.height,
          [map, scale = scale_between("map", *made_for, frame)](int y, double* positions) {
            map.row(y, positions);
            for (int x = 0; x < map.width; ++x, positions += 2) {
              // Maps mark what is outside with -1, which must not move inside.
              const bool is_outside = positions[0] <= -1 || positions[1] <= -1;
              positions[0] = is_outside ? -1 : positions[0] * scale.x + scale.shift_x();
              positions[1] = is_outside ? -1 : positions[1] * scale.y + scale.shift_y();
            }
          }};
}

} // namespace rowflow::detail
