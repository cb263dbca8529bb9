#include "common/text.hpp"
#include "report/statistics.hpp"

#include <cairo.h>

#include <algorithm>
#include <array>
#include <memory>

namespace rowflow::cli {
namespace {

constexpr int kMargin = 24;
constexpr Rect kChart{96, kMargin, 512, 200};
constexpr int kPanelHeight = kChart.height + 2 * kMargin;
constexpr int kLabelGap = 6;

/// Colours add, so the chart is light on dark and bars that overlap in every channel are gray.
using Color = std::array<int, 3>;
constexpr Color kBackground{24, 24, 24};
constexpr Color kGray{200, 200, 200};
constexpr Color kChannelColors[] = {{200, 0, 0}, {0, 200, 0}, {0, 0, 200}};

void set_color(cairo_t* canvas, const Color& color, double brightness = 1) {
  const double unit = brightness / 255;
  cairo_set_source_rgb(canvas, color[0] * unit, color[1] * unit, color[2] * unit);
}

void fill(cairo_t* canvas, const Rect& rect) {
  cairo_rectangle(canvas, rect.x, rect.y, rect.width, rect.height);
  cairo_fill(canvas);
}

/// `anchor` is the share of the label's width that lies left of `x`.
void draw_label(cairo_t* canvas, double value, int x, int baseline, double anchor) {
  const std::string label = // Short enough for the margin.
      std::abs(value) < 1e9 ? number_text(value, 3) : concat(std::setprecision(3), value);
  cairo_text_extents_t extents;
  cairo_text_extents(canvas, label.c_str(), &extents);
  cairo_move_to(canvas, std::round(x - anchor * extents.x_advance), baseline);
  cairo_show_text(canvas, label.c_str());
}

/// The origin is the chart's bottom left corner, here and in `draw_bars`.
void draw_axes(cairo_t* canvas, std::size_t length, const Scale& scale) {
  set_color(canvas, kGray);
  fill(canvas, {-2, -kChart.height, 1, kChart.height + 2});
  fill(canvas, {-2, 1, kChart.width + 2, 1});
  draw_label(canvas, scale.high(), -kLabelGap, 10 - kChart.height, 1);
  draw_label(canvas, scale.low(), -kLabelGap, 0, 1);
  for (const std::size_t at :
       {std::size_t{0}, length / 4, length / 2, length * 3 / 4, length - 1}) {
    const int centre = static_cast<int>((2 * at + 1) * kChart.width / (2 * length));
    fill(canvas, {centre, 2, 1, 3});
    draw_label(canvas, at, centre, kMargin - kLabelGap, 0.5);
  }
}

/// A column that covers several values shows the greatest, so that no spike is lost. With
/// `shows_dips` it is dimmer above the least, so that a profile's one dark line is not lost either.
void draw_bars(cairo_t* canvas, const std::vector<double>& values, const Scale& scale,
               const Color& color, bool shows_dips) {
  for (int x = 0; x < kChart.width; ++x) {
    const std::size_t first = x * values.size() / kChart.width;
    const std::size_t end = std::max(first + 1, (x + 1) * values.size() / kChart.width);
    const auto [least, greatest] = std::minmax_element(values.data() + first, values.data() + end);
    for (const auto& [value, brightness] :
         {std::pair(*greatest, 0.5), std::pair(shows_dips ? *least : *greatest, 1.0)}) {
      set_color(canvas, color, brightness);
      fill(canvas, {x, 0, 1, -scale.steps_to(value, kChart.height)});
    }
  }
}

void draw_chart(cairo_t* canvas, const Statistic& list) {
  Scale scale;
  for (int channel = 0; channel < list.channels(); ++channel) {
    scale.include(list.values(channel));
  }
  draw_axes(canvas, list.values().size(), scale);
  for (int channel = 0; channel < list.channels(); ++channel) {
    draw_bars(canvas, list.values(channel), scale,
              list.channels() == 1 ? kGray : kChannelColors[channel],
              list.operator_name() == "profile");
  }
}

} // namespace

std::optional<Image> plot_of(const Statistics& statistics) {
  const auto is_list = [](const Statistic& statistic) { return statistic.fields().empty(); };
  const int charts = std::count_if(statistics.begin(), statistics.end(), is_list);
  if (charts == 0) {
    return std::nullopt;
  }
  // bgrx is cairo's RGB24 on a little-endian machine.
  const ImageInfo info{Format::bgrx, kChart.x + kChart.width + kMargin, charts * kPanelHeight};
  Image plot(Device::open(Backend::reference), info);
  const auto pixels = plot.view().planes[0];
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      cairo_image_surface_create_for_data(pixels.row(0), CAIRO_FORMAT_RGB24, info.width,
                                          info.height, pixels.pitch),
      cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> owner(cairo_create(surface.get()),
                                                           cairo_destroy);
  cairo_t* canvas = owner.get();
  set_color(canvas, kBackground);
  cairo_paint(canvas);
  cairo_set_operator(canvas, CAIRO_OPERATOR_LIGHTEN);
  // cairo's built-in font, since a board may have no other.
  cairo_select_font_face(canvas, "@cairo:", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(canvas, 14);
  cairo_translate(canvas, kChart.x, kChart.y + kChart.height);
  for (const Statistic& statistic : statistics) {
    if (is_list(statistic)) {
      draw_chart(canvas, statistic);
      cairo_translate(canvas, 0, kPanelHeight);
    }
  }
  if (const cairo_status_t status = cairo_status(canvas); status != CAIRO_STATUS_SUCCESS) {
    throw std::runtime_error(concat("cannot draw the plot: ", cairo_status_to_string(status)));
  }
  return plot;
}

} // namespace rowflow::cli
