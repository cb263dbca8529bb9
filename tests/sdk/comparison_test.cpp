// The comparison that every back end is held to must itself see a fault.

#include "support/catch.hpp"
#include "support/comparison.hpp"

namespace rowflow::test {

TEST_CASE("the comparison reports a wrong result") {
  Random random(1);
  const ImageInfo info{Format::nv12, 33, 17};
  const Storage storage = Storage::any(info, Memory::host, random);
  Trial trial{"blur | histogram", info, Content::noise, storage, Trial::Output::separate, storage};
  const std::string faults =
      faults_of({reference_device()}, trial, "blur(border=blank) | histogram", random);
  CHECK_THAT(faults, mentions("plane 0: 96 samples differ in x 0..32, y 0..16: (0,0)[0] "));
  CHECK_THAT(faults, mentions("histogram channel 0: "));
  CHECK_THAT(faults, mentions("plane 1: 96 samples differ in x 0..16, y 0..8"));
  CHECK_THAT(faults_of({reference_device()}, trial, "sharpen | histogram", random),
             !mentions("plane 1"));

  trial.chain = "invert";
  trial.output = Trial::Output::in_place;
  CHECK_THAT(faults_of({reference_device()}, trial, "copy", random),
             mentions("561 samples differ"));

  trial.info.format = Format::grayf32;
  trial.input_storage = Storage::tight(trial.info, Memory::host);
  trial.chain = "gain(1.000001)";
  CHECK(faults_of({reference_device()}, trial, "copy", random).empty());
  trial.chain = "gain(1.0001)";
  CHECK_THAT(faults_of({reference_device()}, trial, "copy", random), mentions("samples differ"));
}

TEST_CASE("the comparison reports written padding") {
  const Image image = make_image({Format::nv12, 4, 4}, {1, 2, 3});
  const PaddedFrame frame(reference_device(), image, {Memory::host, {{9, 1}, {7, 3}}});
  CHECK(frame.faults(image).empty());
  frame.view().planes[1].row(1)[4] = 0;
  CHECK(frame.faults(image) ==
        "1 bytes of padding were written, first in plane 1 at row 1, byte 4\n");
}

} // namespace rowflow::test
