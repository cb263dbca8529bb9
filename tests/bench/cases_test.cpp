#include "cases/catalogue.hpp"
#include "cases/files.hpp"
#include "support/catch.hpp"

#include <rowflow/rowflow.hpp>

#include <set>

namespace rowflow::bench {
namespace {

using Labels = std::vector<std::string>;

Labels selected(const std::vector<std::string>& filters, const Choices& choices = {}) {
  Labels labels;
  for (const Case& spec : select(all_cases(Backend::cuda, choices), filters)) {
    labels.push_back(label(spec));
  }
  return labels;
}

} // namespace

TEST_CASE("every case fits its frame, has its own label, and is relative only to an earlier one") {
  const Choices choices = GENERATE(Choices{{}, true, true}, Choices{kSmallestSize});
  std::set<std::string> earlier;
  for (const Case& spec : all_cases(GENERATE(Backend::cuda, Backend::cpu), choices)) {
    INFO(label(spec));
    CHECK_NOTHROW(chain_of(spec).output_info(spec.input));
    CHECK((spec.relative_to.empty() || earlier.count(spec.relative_to) == 1));
    CHECK(earlier.insert(label(spec)).second);
  }
}

TEST_CASE("every operator has a case of its own") {
  std::set<std::string> measured;
  std::set<std::string> chains;
  for (const Case& spec : all_cases(Backend::cuda)) {
    if (chain_of(spec).size() == 1) {
      measured.insert(spec.chain.substr(0, spec.chain.find('(')));
    }
    chains.insert(spec.chain);
  }
  for (const OperatorInfo& info : all_operators()) {
    INFO(info.name);
    // One that takes or names a second image cannot stand alone.
    const bool needs_more = Chain::parse(info.example).size() > 1;
    CHECK((needs_more ? chains.count(info.example) : measured.count(info.name)) == 1);
  }
}

TEST_CASE("the camera section starts from 3840x2160 on every back end, and can be run alone") {
  const std::vector<Case> cases =
      select(all_cases(GENERATE(Backend::cuda, Backend::cpu)), {"camera:"});
  REQUIRE(cases.size() > 3);
  for (const Case& spec : cases) {
    INFO(label(spec));
    CHECK(spec.section == "camera");
    CHECK(size_text(spec) == "3840x2160");
  }
  CHECK_THAT(cases[0].chain, test::mentions("resize(640, 640, fit=letterbox) | tensor("));
}

TEST_CASE("the words of a filter narrow the cases, and alternatives add to them") {
  CHECK(selected({"rgba sharpen"}) == Labels{"formats: sharpen 3840x2160 rgba device"});
  const Labels both{"operators: erode 16384x8192 gray8 device",
                    "statistics: histogram, flat 1920x1080 gray8 device"};
  CHECK(selected({"flat 1080 statistics", "erode"}) == both);
  CHECK(selected({"flat 1080 statistics or erode"}) == both);
  CHECK(selected({"or erode or or flat 1080 statistics or"}) == both);
  CHECK(selected({"box mapped"}).empty());
  CHECK(selected({}).size() == all_cases(Backend::cuda).size());
}

TEST_CASE("no case uses managed memory or a photograph unless it is asked to") {
  for (const Case& spec : all_cases(Backend::cuda)) {
    CHECK(spec.memory != Memory::managed);
    CHECK(spec.scene != Scene::photo);
  }
  CHECK_FALSE(selected({"managed"}, {{}, false, true}).empty());
  CHECK(selected({"photo"}, {{}, true, false}).size() == 4);
}

} // namespace rowflow::bench
