#include "resources/calibration.hpp"

#include "common/arithmetic.hpp"
#include "resources/camera_choice.hpp"
#include "resources/frame_fit.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::detail {
namespace {

constexpr std::string_view kPinholeModels =
    "plumbbob rationalpolynomial radtan radtan8 radialtangential brownconrady brown pinholeradtan "
    "pinholeradtan8 distortionbrownconrady fullopencv";
constexpr std::string_view kFisheyeModels =
    "equidistant equidistant4 equi fisheye kannalabrandt kannalabrandt4 kannalabrandt8 kb4 kb8 "
    "opencvfisheye pinholeequi equidistantcamera distortionkannalabrandt4";
/// Pinholes, unless they name only the projection or a product.
constexpr std::string_view kPlainModels = "pinhole perspective rectilinear opencv standard";
constexpr std::string_view kOtherModels =
    "omni mei ds eucm ucm doublesphere scaramuzza ocam atan fov ftheta equirectangular "
    "radialdivision fisheye624 thinprismfisheye inversebrownconrady modifiedbrownconrady "
    "distortioninversebrownconrady distortionmodifiedbrownconrady";

std::vector<double> counted_numbers(const Entry& entry, std::size_t least, std::size_t most) {
  std::vector<double> numbers = numbers_of(entry);
  if (numbers.size() < least || numbers.size() > most) {
    fail_at(entry, "has ", numbers.size(), " numbers, and must have ", least,
            most > least ? concat(" to ", most) : "");
  }
  return numbers;
}

std::optional<double> single_number(const Entry* entry) {
  if (entry == nullptr) {
    return std::nullopt;
  }
  const std::vector<double> numbers = numbers_of(*entry);
  if (numbers.size() != 1) {
    fail_at(*entry, "must be one number, with a point for decimals");
  }
  return numbers.front();
}

CameraMatrix checked_matrix(const Entry& entry, const std::vector<double>& k) {
  if (k[0] <= 0 || k[4] <= 0) {
    fail_at(entry, "has focal lengths of ", k[0], " and ", k[4],
            ", and both must be above 0. Was the camera calibrated?");
  }
  if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
    fail_at(entry, "must be [fx skew cx, 0 fy cy, 0 0 1]",
            k[2] == 0 && k[5] == 0 && k[8] == 1 ? ". Transpose it." : "");
  }
  return {k[0], k[4], k[2], k[5], k[1]};
}

CameraMatrix matrix_from_list(const Entry& entry) {
  std::vector<double> k = numbers_of(entry);
  if (k.size() == 4 && folded_name(entry.key).find("intrinsic") != std::string::npos) {
    k = {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1}; // Kalibr's: fx, fy, cx, cy.
  }
  if (k.size() != 9) {
    fail_at(entry, "has ", k.size(), " numbers, and a camera matrix has 9");
  }
  return checked_matrix(entry, k);
}

CameraMatrix matrix_from_parts(const CameraFacts& facts) {
  const Entry* focal = nullptr;
  for (const LensField field : {LensField::focal_length, LensField::focal_lengths, LensField::fx}) {
    focal = facts.own(field) != nullptr ? facts.own(field) : focal;
  }
  const auto part = [&](const char* name, LensField field, LensField pair, int index) {
    if (const Entry* entry = facts.sole(field)) {
      return *single_number(entry);
    }
    if (const Entry* entry = facts.sole(pair)) {
      return counted_numbers(*entry, 2, 2)[index];
    }
    if (pair != LensField::focal_lengths || focal != facts.own(LensField::focal_length)) {
      fail_at(*focal, "has no ", name, " beside it");
    }
    return *single_number(focal);
  };
  const double fx = part("fx", LensField::fx, LensField::focal_lengths, 0);
  const double fy = part("fy", LensField::fy, LensField::focal_lengths, 1);
  const double cx = part("cx", LensField::cx, LensField::center, 0);
  const double cy = part("cy", LensField::cy, LensField::center, 1);
  const double skew = single_number(facts.sole(LensField::skew)).value_or(0);
  return checked_matrix(*focal, {fx, skew, cx, 0, fy, cy, 0, 0, 1});
}

CameraMatrix camera_matrix(const CameraFacts& facts) {
  const Entry* matrix = facts.sole(LensField::matrix);
  return matrix != nullptr ? matrix_from_list(*matrix) : matrix_from_parts(facts);
}

std::optional<LensModel> model_in_flag(const Entry& entry) {
  const std::string value = entry.array ? format_number(*single_number(&entry)) : text_of(entry);
  if (!is_among(value, "0 1 false true no yes")) {
    fail_at(entry, "must be 0 or 1, not ", excerpt(value));
  }
  return is_among(value, "1 true yes") ? LensModel::fisheye : LensModel::pinhole;
}

/// Kalibr's camera_model is pinhole for a fisheye too, so only a key of the distortion's says more.
std::optional<LensModel> model_in_name(const Entry& entry, bool is_of_distortion) {
  const std::string value = text_of(entry);
  if (is_among(value, kFisheyeModels)) {
    return LensModel::fisheye;
  }
  if (is_among(value, kPinholeModels) || (is_of_distortion && is_among(value, kPlainModels))) {
    return LensModel::pinhole;
  }
  if (!value.empty() && (is_of_distortion || is_among(value, kOtherModels))) {
    fail_at(entry, "is ", excerpt(value),
            "; the models are plumb_bob, rational_polynomial and equidistant");
  }
  return std::nullopt;
}

std::optional<LensModel> stated_model(const CameraFacts& facts) {
  if (const Entry* mirror = facts.nearest(LensField::mirror)) {
    fail_at(*mirror, "belongs to an omnidirectional model. Calibrate as a pinhole or a fisheye.");
  }
  std::optional<LensModel> stated;
  const Entry* stated_by = nullptr;
  for (const LensField field :
       {LensField::is_fisheye, LensField::distortion_model, LensField::model}) {
    // What a camera says of itself outweighs what the file says of all.
    const bool has_own = facts.own(field) != nullptr && field != LensField::model;
    for (const Entry* entry : has_own ? std::vector{facts.own(field)} : facts.all(field)) {
      const std::optional<LensModel> model =
          field == LensField::is_fisheye
              ? model_in_flag(*entry)
              : model_in_name(*entry, field == LensField::distortion_model);
      if (model && stated_by != nullptr && model != stated) {
        fail_at(*entry, "and ",
                stated_by->line > 0 ? concat("line ", stated_by->line) : excerpt(stated_by->key),
                " disagree on whether the lens is a fisheye");
      }
      if (model) {
        stated = model;
        stated_by = entry;
      }
    }
  }
  return stated;
}

/// Coefficients in OpenCV's order, with the entry that a message names.
struct CoefficientList {
  const Entry* entry = nullptr;
  std::vector<double> numbers;
};

/// The values of `fields`, with 0 for those missing, and up to the last that the camera has.
CoefficientList named_numbers(const CameraFacts& facts, const std::vector<LensField>& fields) {
  CoefficientList list;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (const Entry* entry = facts.sole(fields[i])) {
      list.entry = list.entry != nullptr ? list.entry : entry;
      list.numbers.resize(i);
      list.numbers.push_back(*single_number(entry));
    }
  }
  return list;
}

CoefficientList named_coefficients(const CameraFacts& facts, std::optional<LensModel> model) {
  using F = LensField;
  const auto has = [&](F field) { return facts.own(field) != nullptr; };
  const bool is_tangential = has(F::p1) || has(F::p2);
  // Camodocal and VINS count a fisheye's from k2, and some others from k0.
  if (model == LensModel::fisheye || (!model && !is_tangential && (has(F::k4) || has(F::k0)))) {
    for (const F field : {F::p1, F::p2}) {
      if (single_number(facts.own(field)).value_or(0) != 0) {
        fail_at(*facts.own(field), "is not 0, and a fisheye has only k1, k2, k3 and k4");
      }
    }
    std::vector<F> fields{F::k0, F::k1, F::k2, F::k3, F::k4, F::k5, F::k6};
    fields.erase(fields.begin(), fields.begin() + (has(F::k0) ? 0 : has(F::k1) ? 1 : 2));
    CoefficientList list = named_numbers(facts, fields);
    list.numbers.resize(std::max<std::size_t>(list.numbers.size(), 4));
    if (!model && list.entry != nullptr) {
      fail_at(*list.entry, "and those after it come with no p1 and p2, so they may be a "
                           "fisheye's. Say which with lens=fisheye or lens=pinhole.");
    }
    return list;
  }
  if (has(F::k0)) {
    fail_at(*facts.own(F::k0), "is not a pinhole's coefficient, which count from k1");
  }
  CoefficientList list =
      named_numbers(facts, {F::k1, F::k2, F::p1, F::p2, F::k3, F::k4, F::k5, F::k6, F::s1, F::s2,
                            F::s3, F::s4, F::tau_x, F::tau_y});
  list.numbers.resize(14);
  return list;
}

CoefficientList coefficient_list(const CameraFacts& facts, std::optional<LensModel> model) {
  using F = LensField;
  if (const Entry* entry = facts.sole(F::coefficients)) {
    return {entry, numbers_of(*entry)};
  }
  if (const Entry* radial = facts.sole(F::radial)) {
    std::vector<double> numbers = counted_numbers(*radial, 2, 6);
    if (model != LensModel::fisheye) {
      const Entry* tangential = facts.sole(F::tangential);
      const std::vector<double> p =
          tangential != nullptr ? counted_numbers(*tangential, 2, 2) : std::vector<double>(2);
      numbers.insert(numbers.begin() + 2, p.begin(), p.end());
      numbers.resize(8);
    }
    return {radial, numbers};
  }
  if (CoefficientList list = named_coefficients(facts, model); list.entry != nullptr) {
    return list;
  }
  if (facts.own(F::d0) != nullptr) {
    return named_numbers(facts, {F::d0, F::d1, F::d2, F::d3, F::d4});
  }
  // Those outside its group may be another camera's, unless there is no other.
  const Entry* shared = facts.camera_count() == 1 ? facts.nearest(F::coefficients) : nullptr;
  if (shared == nullptr) {
    fail(ErrorCode::file,
         "the file has no distortion_coefficients, D or k1 beside its camera matrix");
  }
  return {shared, numbers_of(*shared)};
}

/// Four coefficients fit both models, so what is too weak to outweigh a key may still decide.
std::optional<LensModel> hinted_model(const CameraFacts& facts) {
  if (std::count(facts.words().begin(), facts.words().end(), "fisheye") > 0) {
    return LensModel::fisheye;
  }
  // Only Kalibr's form calls a fisheye a pinhole, and it has no d0.
  const std::vector<const Entry*> names = facts.all(LensField::model);
  return std::any_of(names.begin(), names.end(),
                     [&](const Entry* name) {
                       return is_among(text_of(*name), facts.own(LensField::d0) != nullptr
                                                           ? kPlainModels
                                                           : "perspective rectilinear standard");
                     })
             ? std::optional(LensModel::pinhole)
             : std::nullopt;
}

void read_distortion(const CameraFacts& facts, std::optional<LensModel> model,
                     Calibration& calibration) {
  CoefficientList list = coefficient_list(facts, model);
  std::vector<double>& numbers = list.numbers;
  const std::size_t count = numbers.size();
  model = !model && count == 4 ? hinted_model(facts) : model;
  if (model == LensModel::fisheye) {
    // Some drivers pad the list to the five of plumb_bob.
    if (count < 4 ||
        std::any_of(numbers.begin() + 4, numbers.end(), [](double k) { return k != 0; })) {
      fail_at(*list.entry, "has ", count, " numbers, and a fisheye has 4");
    }
    numbers.resize(4);
  } else if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14) {
    fail_at(*list.entry, "has ", count, " numbers, and must have 4, 5, 8, 12 or 14");
  } else if (count == 4 && !model) {
    fail_at(*list.entry, "has 4 numbers, which may be a fisheye's or a pinhole's. Say which with "
                         "lens=fisheye or lens=pinhole, or with the key fisheye_model.");
  }
  calibration.model = model.value_or(LensModel::pinhole);
  std::copy(numbers.begin(), numbers.end(), calibration.coefficients.begin());
}

bool are_all_zero(const std::vector<double>& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](double n) { return n == 0; });
}

/// Nothing if it was left empty, as ROS does with zeros, or is K times the camera's pose.
std::optional<CameraMatrix> rectified_matrix(const Entry& entry) {
  std::vector<double> p = numbers_of(entry);
  if (p.size() == 12) { // The last column holds the baseline, which moves no pixel.
    p = {p[0], p[1], p[2], p[4], p[5], p[6], p[8], p[9], p[10]};
  }
  if (are_all_zero(p)) {
    return std::nullopt;
  }
  if (p.size() != 9) {
    fail_at(entry, "has ", p.size(),
            " numbers, and a projection has 12 or 9. To leave it out, "
            "add rectify=false.");
  }
  const bool is_pose = (p[3] != 0 || p[6] != 0 || p[7] != 0) &&
                       std::abs(p[6] * p[6] + p[7] * p[7] + p[8] * p[8] - 1) < 1e-3;
  return is_pose ? std::nullopt : std::optional(checked_matrix(entry, p));
}

void read_rotation(const Entry& entry, Calibration& calibration) {
  const std::vector<double> r = numbers_of(entry);
  if (are_all_zero(r)) {
    return;
  }
  const auto determinant = [&] {
    return r[0] * (r[4] * r[8] - r[5] * r[7]) - r[1] * (r[3] * r[8] - r[5] * r[6]) +
           r[2] * (r[3] * r[7] - r[4] * r[6]);
  };
  if (r.size() != 9 || !(std::abs(determinant() - 1) < 0.1)) {
    fail_at(entry, "is not a 3x3 rotation. To leave it out, add rectify=false.");
  }
  std::copy(r.begin(), r.end(), calibration.rotation.begin());
}

/// An R with no P is the pose of one camera in another's view, and no rectification.
void read_rectification(const Entry& root, const CameraFacts& facts, Calibration& calibration) {
  // Short keys such as p and rect have other uses, which their count of numbers gives away.
  const auto matrix = [&](LensField field) {
    const Entry* entry = facts.own(field);
    return entry != nullptr && (count_of(*entry) == 9 || count_of(*entry) == 12 ||
                                folded_name(entry->key).find("matrix") != std::string::npos)
               ? entry
               : nullptr;
  };
  const Entry* projection = matrix(LensField::projection);
  const Entry* rotation = matrix(LensField::rotation);
  std::optional<CameraMatrix> rectified =
      projection != nullptr ? rectified_matrix(*projection) : std::nullopt;
  const bool has_full_name =
      rotation != nullptr && folded_name(rotation->key).find("rect") != std::string::npos;
  // Beside a new camera matrix of 3x3, which OpenCV gives for one camera, a bare R is a pose too.
  bool is_turned =
      has_full_name || (rectified && (count_of(*projection) == 12 || facts.camera_count() > 1));
  // OpenVSLAM keeps the rectified matrix in its section Camera.
  if (!rectified && std::count(facts.words().begin(), facts.words().end(), "rectifier") > 0) {
    rectified = camera_matrix(CameraFacts(root, "camera"));
    is_turned = true;
  }
  calibration.rectified = rectified.value_or(calibration.camera);
  if (rotation != nullptr && is_turned) {
    read_rotation(*rotation, calibration);
  }
}

int pixel_count(const Entry& entry, double value) {
  if (value < 0 || value > kMaxSide || !is_whole(value)) {
    fail_at(entry, "has ", format_number(value), ", and a side must be a whole number up to ",
            kMaxSide);
  }
  return static_cast<int>(value);
}

/// ROS leaves a side 0 where it is not known.
int pixel_count(const Entry* entry) {
  return entry != nullptr ? pixel_count(*entry, *single_number(entry)) : 0;
}

Size listed_size(const CameraFacts& facts, const Entry& entry, const CameraMatrix& camera) {
  std::vector<double> sides = numbers_of(entry);
  if (sides.size() == 2 * facts.camera_count()) { // Basalt lists those of all its cameras.
    sides = {sides[2 * facts.index()], sides[2 * facts.index() + 1]};
  } else if (sides.size() == 3 && sides[2] <= 4) { // NumPy's shape of a colour picture.
    sides = {sides[1], sides[0]};
  }
  if (sides.size() != 2) {
    fail_at(entry, "must be [width, height]");
  }
  // Python programs save both orders, and the centre tells which.
  const Size listed{pixel_count(entry, sides[0]), pixel_count(entry, sides[1])};
  const Size turned{listed.height, listed.width};
  const auto offset = [&](Size size) { return offset_from_middle(camera.cx, camera.cy, size); };
  return offset(listed) > 0.1 && offset(turned) < offset(listed) / 2 ? turned : listed;
}

Size stated_size(const CameraFacts& facts, const CameraMatrix& camera) {
  const auto sides = [&](LensField width, LensField height) {
    return Size{pixel_count(facts.nearest(width)), pixel_count(facts.nearest(height))};
  };
  if (const Size size = sides(LensField::width, LensField::height); size.width + size.height > 0) {
    return size;
  }
  // Keys as plain as `size` and `width` may be a chessboard's, and the centre then lies outside.
  if (const Entry* list = facts.nearest(LensField::size);
      list != nullptr && count_of(*list) > 0 &&
      (folded_name(list->key) != "size" || counted_numbers(*list, 1, 16).front() > camera.cy)) {
    return listed_size(facts, *list, camera);
  }
  const auto bare = [&](LensField field) {
    return single_number(facts.nearest(field)).value_or(0);
  };
  return bare(LensField::bare_width) > camera.cx && bare(LensField::bare_height) > camera.cy
             ? sides(LensField::bare_width, LensField::bare_height)
             : Size{0, 0};
}

void read_geometry(const CameraFacts& facts, Calibration& calibration) {
  const Size size = stated_size(facts, calibration.camera);
  calibration.width = size.width > 0 ? std::optional(size.width) : std::nullopt;
  calibration.height = size.height > 0 ? std::optional(size.height) : std::nullopt;
  const auto count = [&](LensField field) { return pixel_count(facts.nearest(field)); };
  calibration.binning_x = std::max(count(LensField::binning_x), 1);
  calibration.binning_y = std::max(count(LensField::binning_y), 1);
  // A roi with other keys than ROS's is the part of the result that OpenCV found to be whole.
  if (facts.nearest(LensField::roi_x) != nullptr) {
    calibration.region = {count(LensField::roi_x), count(LensField::roi_y),
                          count(LensField::roi_width), count(LensField::roi_height)};
  }
}

/// Of arrays with no names, the first with 9 numbers is the matrix, and the next the coefficients.
void name_bare_arrays(Entry& root) {
  int named = 0;
  for (Entry& entry : root.members) {
    if ((entry.key.empty() || starts_with(entry.key, "arr_")) &&
        (named == 1 || (named == 0 && count_of(entry) == 9))) {
      entry.key = named++ == 0 ? "camera_matrix" : "distortion_coefficients";
    }
  }
}

/// NumPy's arrays in PyYAML's dump and a dictionary in a .npz file are pickles.
std::string_view python_advice(const MapSource& source, const Entry& root) {
  if (source.bytes->find("!!python/object") != std::string::npos) {
    return " From Python, save an array's tolist().";
  }
  return std::any_of(root.members.begin(), root.members.end(),
                     [](const Entry& entry) { return entry.array && entry.array->type == "|O"; })
             ? " It holds Python's objects: give numpy.savez each array by its name."
             : "";
}

} // namespace

Calibration parse_calibration(const MapSource& source, const LensChoices& choices) {
  if (!starts_with(*source.bytes, kZipMagic)) {
    check_text_size(source.bytes->size());
  }
  Entry root = parse_documents(source, kMostTextMebibytes);
  name_bare_arrays(root);
  const CameraFacts facts(root, source.camera, python_advice(source, root));
  const std::optional<LensModel> stated = stated_model(facts);
  if (stated && choices.model && stated != choices.model) {
    fail(ErrorCode::file, "the file says that the lens is a ",
         stated == LensModel::fisheye ? "fisheye" : "pinhole", ". Leave lens= out.");
  }
  Calibration calibration;
  calibration.camera = calibration.rectified = camera_matrix(facts);
  read_distortion(facts, stated ? stated : choices.model, calibration);
  if (choices.rectifies) {
    read_rectification(root, facts, calibration);
  }
  read_geometry(facts, calibration);
  return calibration;
}

} // namespace rowflow::detail
