#include "resources/camera_choice.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace rowflow::detail {
namespace {

/// Whether all of `part` comes in `whole`, in order.
bool is_within(const CameraWords& part, const CameraWords& whole) {
  auto next = part.begin();
  for (const std::string& word : whole) {
    next += next != part.end() && *next == word ? 1 : 0;
  }
  return next == part.end();
}

std::string camera_list(const std::vector<std::vector<std::string>>& cameras) {
  constexpr std::size_t kMostShown = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(cameras.size(), kMostShown); ++i) {
    list += (i == 0 ? "" : i + 1 == cameras.size() ? " and " : ", ") + excerpt(cameras[i].front());
  }
  return cameras.size() > kMostShown ? list + " and more" : list;
}

bool tells_distortion(const LensFact& fact) {
  return fact.field == LensField::coefficients || fact.field == LensField::radial ||
         (fact.field >= LensField::k1 && fact.field <= LensField::d4);
}

/// The first fact of each camera.
std::vector<const LensFact*> cameras_among(const std::vector<LensFact>& facts) {
  std::set<CameraWords> with_distortion;
  for (const LensFact& fact : facts) {
    if (tells_distortion(fact) && count_of(*fact.entry) > 0) {
      with_distortion.insert(fact.owner);
    }
  }
  std::vector<const LensFact*> sure;
  std::vector<const LensFact*> doubtful;
  std::set<CameraWords> seen;
  for (const LensFact& fact : facts) {
    if (fact.field != LensField::matrix && fact.field != LensField::fx &&
        fact.field != LensField::focal_lengths && fact.field != LensField::focal_length) {
      continue;
    }
    // K_inv, a lens's focal length and a matrix that was left empty are no further cameras.
    const std::uint64_t count = count_of(*fact.entry);
    const bool is_sure = with_distortion.count(fact.owner) > 0 ||
                         (fact.is_whole_key && fact.field == LensField::matrix && count == 9);
    const bool may_be = fact.field == LensField::fx ||
                        (fact.field == LensField::matrix && (fact.is_whole_key || count == 9));
    if ((is_sure || may_be) && seen.insert(fact.owner).second) {
      (is_sure ? sure : doubtful).push_back(&fact);
    }
  }
  return sure.empty() ? doubtful : sure;
}

/// Whether they end in left and right, or in two numbers.
bool are_stereo_pair(const std::set<CameraWords>& owners) {
  const auto has_side = [](const CameraWords& words) {
    return !words.empty() && is_among(words.back(), "left right 0 1 2");
  };
  return owners.size() == 2 && std::all_of(owners.begin(), owners.end(), has_side);
}

/// OpenCV calls a pair's rectifications R1, P1, R2 and P2, and programs keep those names beside
/// mtx_left and mtx_right, or beside K0 and K1.
void match_rectifications(std::vector<LensFact>& facts,
                          const std::vector<const LensFact*>& cameras) {
  std::set<CameraWords> lenses;
  for (const LensFact* camera : cameras) {
    lenses.insert(camera->owner);
  }
  std::set<CameraWords> views;
  for (const LensFact& fact : facts) {
    if (fact.field == LensField::projection && count_of(*fact.entry) == 12) {
      views.insert(fact.owner);
    }
  }
  if (!are_stereo_pair(lenses) || !are_stereo_pair(views)) {
    return;
  }
  for (LensFact& fact : facts) {
    if ((fact.field == LensField::projection || fact.field == LensField::rotation) &&
        views.count(fact.owner) > 0) {
      fact.owner = fact.owner == *views.begin() ? *lenses.begin() : *lenses.rbegin();
    }
  }
}

} // namespace

std::size_t choose_camera(const std::vector<std::vector<std::string>>& cameras,
                          std::string_view wanted) {
  if (wanted.empty() && cameras.size() == 1) {
    return 0;
  }
  const CameraWords words = camera_words(wanted);
  const auto closeness = [&](const std::string& name) {
    const CameraWords own = camera_words(name);
    return folded_name(name) == folded_name(wanted)  ? 4
           : own == words                            ? 3
           : words.empty() || !is_within(words, own) ? 0
           : words.back() == own.back()              ? 2
                                                     : 1;
  };
  std::vector<int> scores;
  for (const std::vector<std::string>& names : cameras) {
    int& score = scores.emplace_back(0);
    for (const std::string& name : names) {
      score = std::max(score, wanted.empty() ? 0 : closeness(name));
    }
  }
  const auto best = std::max_element(scores.begin(), scores.end());
  if (*best > 0 && std::count(scores.begin(), scores.end(), *best) == 1) {
    return best - scores.begin();
  }
  if (cameras.size() == 1) {
    fail(ErrorCode::file, "the file has one camera, which is not named ", excerpt(wanted),
         ". Leave camera= out.");
  }
  fail(ErrorCode::file,
       wanted.empty() ? ""
                      : concat(*best > 0 ? "several cameras answer to " : "no camera is named ",
                               excerpt(wanted), "; "),
       "the file has the cameras ", camera_list(cameras),
       ". Choose one, as in camera=", excerpt(cameras.front().front()), '.');
}

CameraFacts::CameraFacts(const Entry& root, std::string_view wanted, std::string_view advice) {
  std::vector<LensFact> facts = lens_facts(root);
  const std::vector<const LensFact*> cameras = cameras_among(facts);
  if (cameras.empty()) {
    fail(ErrorCode::file,
         "the file has no camera matrix. It must have camera_matrix and distortion_coefficients, "
         "or K and D, or fx, fy, cx, cy, k1 and so on.",
         advice);
  }
  match_rectifications(facts, cameras);
  std::multimap<CameraWords, const Entry*> labels;
  for (const LensFact& fact : facts) {
    if (fact.field == LensField::label) {
      labels.emplace(fact.owner, fact.entry);
    }
  }
  std::vector<std::vector<std::string>> names;
  for (const LensFact* camera : cameras) {
    names.push_back({camera->camera.empty() ? "camera" : camera->camera});
    const auto [first, end] = labels.equal_range(camera->owner);
    for (auto label = first; label != end; ++label) {
      names.back().push_back(text_of(*label->second));
    }
  }
  index_ = choose_camera(names, wanted);
  camera_count_ = cameras.size();
  words_ = cameras[index_]->owner;
  std::copy_if(facts.begin(), facts.end(), std::back_inserter(facts_),
               [&](const LensFact& fact) { return is_within(fact.owner, words_); });
  std::stable_sort(facts_.begin(), facts_.end(), [](const LensFact& a, const LensFact& b) {
    return std::pair(b.owner.size(), a.rank) < std::pair(a.owner.size(), b.rank);
  });
}

const Entry* CameraFacts::own(LensField field) const {
  const auto found = std::find_if(facts_.begin(), facts_.end(), [&](const LensFact& fact) {
    return fact.field == field && fact.owner == words_;
  });
  return found != facts_.end() ? found->entry : nullptr;
}

const Entry* CameraFacts::sole(LensField field) const {
  const Entry* first = own(field);
  for (const LensFact& fact : facts_) {
    // Four intrinsics may stand beside the matrix that holds them.
    if (fact.field == field && fact.owner == words_ && fact.entry != first &&
        (field != LensField::matrix || count_of(*fact.entry) == count_of(*first)) &&
        numbers_of(*fact.entry) != numbers_of(*first)) {
      fail_at(*fact.entry, "differs from ", excerpt(first->key),
              first->line > 0 ? concat(" of line ", first->line) : "", ". Keep one of them.");
    }
  }
  return first;
}

std::vector<const Entry*> CameraFacts::all(LensField field) const {
  std::vector<const Entry*> entries;
  for (const LensFact& fact : facts_) {
    if (fact.field == field) {
      entries.push_back(fact.entry);
    }
  }
  return entries;
}

const Entry* CameraFacts::nearest(LensField field) const {
  const std::vector<const Entry*> entries = all(field);
  return entries.empty() ? nullptr : entries.front();
}

} // namespace rowflow::detail
