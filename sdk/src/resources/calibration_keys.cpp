#include "resources/calibration_keys.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace rowflow::detail {
namespace {

struct LensKeys {
  LensField field;
  /// Folded, and the surest first. A name may run from a group's key into a member's, as
  /// `roiwidth` does. One after a star counts only if nothing else is in the key.
  std::string_view names;
};

constexpr LensKeys kLensKeys[] = {
    {LensField::matrix, "cameramatrix cammatrix cameramat cammat cameramtx intrinsicmatrix "
                        "intrinsicsmatrix calibrationmatrix kmatrix mtx k m intrinsic intrinsics "
                        "*matrix"},
    {LensField::coefficients,
     "distortioncoefficients distortioncoefficient distortioncoeffs distortioncoeff "
     "distortioncoefs distortioncoef distortionparameters distortionparams distortionvector "
     "distortionmatrix "
     "distcoefficients distcoeffs distcoeff distcoefs distcoef distparams distmatrix distortion "
     "distortions dist kc d coefficients coeffs"},
    {LensField::radial, "radialdistortion distortionradial radial"},
    {LensField::tangential, "tangentialdistortion distortiontangential tangential"},
    {LensField::focal_lengths, "focallengths focallength"},
    {LensField::center, "principalpoint opticalcenter"},
    {LensField::projection,
     "projectionmatrix projmatrix projmat prect projection p newcameramatrix "
     "newcameramtx newcammatrix newmtx newk knew cameramatrixnew "
     "optimalnewcameramatrix optimalcameramatrix"},
    {LensField::rotation,
     "rectificationmatrix rectification rectificationtransform rectmatrix rectmat rrect rect r"},
    {LensField::size, "imagesize imgsize framesize imageresolution cameraresolution "
                      "calibdimension resolution imagedimension imageshape imgshape dim *size"},
    {LensField::k1, "k1"},
    {LensField::k2, "k2"},
    {LensField::p1, "p1"},
    {LensField::p2, "p2"},
    {LensField::k3, "k3"},
    {LensField::k4, "k4"},
    {LensField::k5, "k5"},
    {LensField::k6, "k6"},
    {LensField::s1, "s1"},
    {LensField::s2, "s2"},
    {LensField::s3, "s3"},
    {LensField::s4, "s4"},
    {LensField::tau_x, "taux"},
    {LensField::tau_y, "tauy"},
    {LensField::k0, "k0"},
    {LensField::d0, "d0"},
    {LensField::d1, "d1"},
    {LensField::d2, "d2"},
    {LensField::d3, "d3"},
    {LensField::d4, "d4"},
    {LensField::fx, "fx fu flx focallengthx focalx mu gamma1"},
    {LensField::fy, "fy fv fly focallengthy focaly mv gamma2"},
    {LensField::cx, "cx cu ppx principalpointx centerx u0"},
    {LensField::cy, "cy cv ppy principalpointy centery v0"},
    {LensField::focal_length, "*f *focallength"},
    {LensField::skew, "skew"},
    {LensField::width, "imagewidth imgwidth framewidth imagesizewidth resolutionwidth "
                       "resolutionx calibdimensionw"},
    {LensField::height, "imageheight imgheight frameheight imagesizeheight resolutionheight "
                        "resolutiony calibdimensionh"},
    {LensField::bare_width, "width sizewidth cols *w"},
    {LensField::bare_height, "height sizeheight rows *h"},
    {LensField::binning_x, "binningx"},
    {LensField::binning_y, "binningy"},
    {LensField::roi_x, "roixoffset"},
    {LensField::roi_y, "roiyoffset"},
    {LensField::roi_width, "roiwidth"},
    {LensField::roi_height, "roiheight"},
    {LensField::mirror, "xi"},
    {LensField::is_fisheye, "fisheyemodel isfisheye usefisheye useopencvfisheye *fisheye"},
    {LensField::distortion_model, "distortionmodel distortiontype distmodel modeltype"},
    {LensField::model, "lensmodel model type"},
    {LensField::label, "name label id"},
};

/// Words that group a camera's values, and so do not tell one camera from another.
constexpr std::string_view kGroupWords =
    "intrinsic intrinsics projection distortion coefficients coeffs parameters params param "
    "mirror calibration calib info image matrix mat lens data opencv ros";
constexpr std::string_view kCameraWords = "camera cameras cam";

constexpr std::size_t kLongestKey = 96;
constexpr std::size_t kMostPathWords = 24;
constexpr std::size_t kMostNameWords = 4;

struct KeyWord {
  std::string text;         ///< In lower case.
  bool is_after_gap = true; ///< And not only after a change of case, or from letters to digits.
};

/// Camera1.distCoeffs has the words camera, 1, dist and coeffs.
std::vector<KeyWord> key_words(std::string_view key) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_part = [](char c) { return is_ascii_letter(c) || is_digit(c) || (c & 0x80) != 0; };
  std::vector<KeyWord> words;
  for (std::size_t at = 0; at < key.size(); ++at) {
    if (!is_part(key[at])) {
      continue;
    }
    const char before = at > 0 ? key[at - 1] : ' ';
    const bool begins_word = at + 1 < key.size() && key[at + 1] >= 'a' && key[at + 1] <= 'z';
    // KL and DR are two words, but LEFT is one.
    const bool is_initial = at == 1 && key.size() == 2 &&
                            (key[at] == 'L' || key[at] == 'R' || key[at] == 'l' || key[at] == 'r');
    if (!is_part(before) || is_digit(before) != is_digit(key[at]) || is_initial ||
        (is_upper(key[at]) && (!is_upper(before) || begins_word))) {
      words.push_back({"", !is_part(before)});
    }
    words.back().text += is_upper(key[at]) ? static_cast<char>(key[at] - 'A' + 'a') : key[at];
  }
  return words;
}

CameraWords owner_of(const std::vector<KeyWord>& words) {
  CameraWords owner;
  for (const KeyWord& word : words) {
    if (!is_among(word.text, kGroupWords) && !is_among(word.text, kCameraWords)) {
      const std::size_t digit = std::min(word.text.find_first_not_of('0'), word.text.size() - 1);
      owner.push_back(word.text == "l"   ? "left"
                      : word.text == "r" ? "right"
                                         : word.text.substr(digit));
    }
  }
  return owner;
}

std::string camera_name(const std::vector<KeyWord>& words) {
  std::string name;
  for (const KeyWord& word : words) {
    if (!is_among(word.text, kGroupWords)) {
      name +=
          (name.empty() || (!word.is_after_gap && (is_digit(word.text[0]) || is_digit(name.back())))
               ? ""
               : "_") +
          word.text;
    }
  }
  return name;
}

struct LensName {
  LensField field;
  int rank;
  bool stands_alone;
};

const std::multimap<std::string_view, LensName>& lens_names() {
  static const auto table = [] {
    std::multimap<std::string_view, LensName> names;
    for (const LensKeys& keys : kLensKeys) {
      int rank = 0;
      for (std::string_view rest = keys.names; !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find(' '));
        const bool stands_alone = name.front() == '*';
        names.emplace(name.substr(stands_alone ? 1 : 0),
                      LensName{keys.field, rank++, stands_alone});
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      }
    }
    return names;
  }();
  return table;
}

/// K1 is a matrix and k1 a coefficient by what they hold, since files differ in case.
bool can_hold(LensField field, const Entry& entry) {
  if (field >= LensField::distortion_model) {
    return !entry.words.empty();
  }
  const std::uint64_t count = count_of(entry);
  if (field < LensField::k1) {
    return count != 1;
  }
  // A decimal comma makes two numbers of one. That must be refused later, and not passed over.
  return count == 1 || (count == 2 && field <= LensField::height);
}

/// The name of a field among the words of a path.
struct NameInPath {
  LensName name;
  std::size_t first;
  std::size_t end;
  std::size_t letters;
  bool reaches_key;

  /// The r of mtx_r and of K_r is a side, and not a rotation.
  [[nodiscard]] auto merit() const {
    return std::tuple(reaches_key, letters, name.field != LensField::rotation);
  }
};

/// `key` is where the entry's own words begin in `path`, and `group` where its parent's do.
std::optional<NameInPath> name_in_path(const Entry& entry, const std::vector<KeyWord>& path,
                                       std::size_t group, std::size_t key) {
  std::optional<NameInPath> best;
  for (std::size_t first = group; first < path.size(); ++first) {
    std::string joined;
    for (std::size_t end = first + 1; end <= std::min(path.size(), first + kMostNameWords); ++end) {
      joined += path[end - 1].text;
      const auto [begin, stop] = lens_names().equal_range(joined);
      for (auto known = begin; known != stop; ++known) {
        const NameInPath found{known->second, first, end, joined.size(), end > key};
        // A group of matrices, one for each camera, is named as the field is.
        const bool is_group = first == group && end == key && found.name.field < LensField::k1 &&
                              !found.name.stands_alone;
        if ((found.name.stands_alone ? first == key && end == path.size()
                                     : found.reaches_key || is_group) &&
            (!best || found.merit() > best->merit()) && can_hold(found.name.field, entry)) {
          best = found;
        }
      }
    }
  }
  return best;
}

void add_lens_facts(const Entry& parent, std::vector<KeyWord>& path, std::size_t group,
                    std::vector<LensFact>& facts) {
  constexpr std::size_t kMostFacts = 1 << 16;
  const std::size_t key = path.size();
  int items = 0;
  for (const Entry& entry : parent.members) {
    path.resize(key);
    for (KeyWord& word : key_words(entry.key == kListItem ? std::to_string(items++)
                                                          : entry.key.substr(0, kLongestKey))) {
      path.push_back(std::move(word));
    }
    if (path.size() > kMostPathWords) {
      continue;
    }
    if (!is_value(entry)) {
      add_lens_facts(entry, path, key, facts);
    } else if (const std::optional<NameInPath> found = name_in_path(entry, path, group, key)) {
      if (facts.size() == kMostFacts) {
        fail_at(entry, "comes after ", kMostFacts, " values of cameras. Keep fewer in the file.");
      }
      std::vector<KeyWord> rest = path;
      rest.erase(rest.begin() + found->first, rest.begin() + found->end);
      facts.push_back({found->name.field, &entry, found->name.rank,
                       found->first <= key && found->end == path.size(), owner_of(rest),
                       camera_name(rest)});
    }
  }
  path.resize(key);
}

} // namespace

std::vector<LensFact> lens_facts(const Entry& root) {
  std::vector<KeyWord> path;
  std::vector<LensFact> facts;
  add_lens_facts(root, path, 0, facts);
  return facts;
}

CameraWords camera_words(std::string_view name) { return owner_of(key_words(name)); }

std::string folded_name(std::string_view name) {
  std::string result = canonical_name(name);
  result.erase(std::remove_if(result.begin(), result.end(),
                              [](char c) { return c == '_' || c == ' ' || c == '.'; }),
               result.end());
  return result;
}

bool is_among(std::string_view name, std::string_view names) {
  return (' ' + std::string(names) + ' ').find(' ' + folded_name(name) + ' ') != std::string::npos;
}

} // namespace rowflow::detail
