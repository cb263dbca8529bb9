#include "common/text.hpp"
#include "resources/calibration.hpp"
#include "resources/frame_fit.hpp"

#include <cmath>

namespace rowflow::detail {
namespace {

/// On the plane one focal length before the lens.
struct Point {
  double x;
  double y;
};

/// OpenCV's radial, tangential and thin-prism terms.
struct Pinhole {
  Point operator()(Point p) const {
    const double r2 = p.x * p.x + p.y * p.y;
    const double radial =
        (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
    const double cross = 2 * p.x * p.y;
    return {p.x * radial + p1 * cross + p2 * (r2 + 2 * p.x * p.x) + r2 * (s1 + r2 * s2),
            p.y * radial + p2 * cross + p1 * (r2 + 2 * p.y * p.y) + r2 * (s3 + r2 * s4)};
  }

  double k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4;
};

/// A sensor that is turned about x and then about y, as behind a Scheimpflug adapter.
class TiltedPinhole {
public:
  TiltedPinhole(const Pinhole& lens, double about_x, double about_y)
      : lens_(lens), sin_x_(std::sin(about_x)), cos_x_(std::cos(about_x)),
        sin_y_(std::sin(about_y)), cos_y_(std::cos(about_y)) {}

  Point operator()(Point ideal) const {
    const Point p = lens_(ideal);
    const double scale = 1 / (sin_y_ * p.x + cos_y_ * (cos_x_ - sin_x_ * p.y));
    return {scale * cos_x_ * p.x, scale * (cos_y_ * p.y - sin_x_ * sin_y_ * p.x)};
  }

private:
  Pinhole lens_;
  double sin_x_, cos_x_, sin_y_, cos_y_;
};

/// The distance from the centre is a polynomial in the ray's angle.
struct Fisheye {
  Point operator()(Point p) const {
    const double radius = std::sqrt(p.x * p.x + p.y * p.y);
    const double angle = std::atan(radius);
    const double a2 = angle * angle;
    const double scale =
        radius == 0 ? 1 : angle * (1 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4)))) / radius;
    return {p.x * scale, p.y * scale};
  }

  double k1, k2, k3, k4;
};

using Matrix3 = std::array<double, 9>;

/// Not the transpose: a file's rotation is rounded, and OpenCV inverts it as it stands.
Matrix3 inverse_of(const Matrix3& m) {
  Matrix3 result{};
  const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      result[3 * column + row] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                                 at(row + 1, column + 2) * at(row + 2, column + 1);
    }
  }
  const double determinant = m[0] * result[0] + m[1] * result[3] + m[2] * result[6];
  for (double& element : result) {
    element /= determinant;
  }
  return result;
}

/// From a pixel of the result to a ray, and from that to a position in the frame.
struct LensView {
  CameraMatrix result;
  Matrix3 turn;
  CameraMatrix camera;
};

/// As in OpenCV's maps, skew counts on the way from the output to a ray, and not on the way back.
template <bool kIsTurned, class Lens>
void fill_row(const Lens lens, const LensView view, int width, int y, double* positions) {
  const double ideal_y = (y - view.result.cy) / view.result.fy;
  const double centre = view.result.cx + view.result.skew * ideal_y;
  const double step = 1 / view.result.fx;
  for (int x = 0; x < width; ++x) {
    Point ray{(x - centre) * step, ideal_y};
    if constexpr (kIsTurned) {
      const Matrix3& m = view.turn;
      const double depth = m[6] * ray.x + m[7] * ray.y + m[8];
      const double scale = depth > 0 ? 1 / depth : NAN; // The lens sees nothing behind it.
      ray = {scale * (m[0] * ray.x + m[1] * ray.y + m[2]),
             scale * (m[3] * ray.x + m[4] * ray.y + m[5])};
    }
    const Point seen = lens(ray);
    *positions++ = view.camera.fx * seen.x + view.camera.cx;
    *positions++ = view.camera.fy * seen.y + view.camera.cy;
  }
}

template <class Lens> PixelMap map_through(const Lens& lens, const LensView& view, Size frame) {
  const auto fill =
      view.turn == Calibration{}.rotation ? fill_row<false, Lens> : fill_row<true, Lens>;
  return {frame.width, frame.height, [lens, view, frame, fill](int y, double* positions) {
            fill(lens, view, frame.width, y, positions);
          }};
}

/// Moves both cameras of a view to pixels that are `scale` times as many, and then by `shift`.
void move_pixels(LensView& view, Point scale, Point shift) {
  for (CameraMatrix* k : {&view.result, &view.camera}) {
    *k = {k->fx * scale.x, k->fy * scale.y, k->cx * scale.x + shift.x, k->cy * scale.y + shift.y,
          k->skew * scale.x};
  }
}

/// Bins and crops as ROS's image_proc does, and gives the size that is left. A side is 0 if the
/// file does not say.
Size deliver(const Calibration& calibration, LensView& view) {
  const Rect& region = calibration.region;
  const int bin_x = calibration.binning_x;
  const int bin_y = calibration.binning_y;
  const int left = region.x / bin_x;
  const int top = region.y / bin_y;
  move_pixels(view, {1.0 / bin_x, 1.0 / bin_y}, {-1.0 * left, -1.0 * top});
  return {(region.width > 0 ? region.width : calibration.width.value_or(0)) / bin_x,
          (region.height > 0 ? region.height : calibration.height.value_or(0)) / bin_y};
}

LensView view_in(const Calibration& calibration, Size frame, std::optional<Size> made_for) {
  const LensView whole{calibration.rectified, inverse_of(calibration.rotation), calibration.camera};
  LensView view = whole;
  Size size = deliver(calibration, view);
  size = made_for.value_or(size);
  const auto is_frame = [&](int width, int height) {
    return width + height > 0 && (width == 0 || width == frame.width) &&
           (height == 0 || height == frame.height);
  };
  if (is_frame(size.width, size.height)) {
    return view;
  }
  // A frame of the sensor's whole size was neither binned nor cropped.
  if (!made_for && is_frame(calibration.width.value_or(0), calibration.height.value_or(0))) {
    return whole;
  }
  const CameraMatrix& camera = view.camera;
  if (size.width == 0 || size.height == 0) {
    if (misses_middle(camera.cx, camera.cy, frame)) {
      fail(ErrorCode::file, "the calibration states no size, and its centre (", camera.cx, ", ",
           camera.cy, ") is far from that of a ", frame.width, 'x', frame.height,
           " frame. Say what size it was made for, as in made_for=[1280 720], or add "
           "made_for=frame if it was this one.");
    }
    return view;
  }
  const FrameScale scale = scale_between("calibration", size, frame);
  move_pixels(view, {scale.x, scale.y}, {scale.shift_x(), scale.shift_y()});
  return view;
}

} // namespace

PixelMap undistortion(const Calibration& calibration, Size frame, std::optional<Size> made_for) {
  const LensView view = view_in(calibration, frame, made_for);
  const auto& d = calibration.coefficients;
  if (calibration.model == LensModel::fisheye) {
    return map_through(Fisheye{d[0], d[1], d[2], d[3]}, view, frame);
  }
  const Pinhole lens{d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7], d[8], d[9], d[10], d[11]};
  if (d[12] != 0 || d[13] != 0) {
    return map_through(TiltedPinhole(lens, d[12], d[13]), view, frame);
  }
  return map_through(lens, view, frame);
}

} // namespace rowflow::detail
