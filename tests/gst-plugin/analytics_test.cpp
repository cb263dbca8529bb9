// Detections in GStreamer's own analytics meta. Its library is loaded at run time, as the element
// does, so these run in any GStreamer of 1.24 or later, whichever they were built with.

#include "boxes.hpp"
#include "support/catch.hpp"

#include <dlfcn.h>

namespace rowflow::test {
namespace {

constexpr ImageInfo kYard{Format::nv12, 64, 48};

/// GstAnalyticsMtd.
struct Mtd {
  guint id = 0;
  GstMeta* meta = nullptr;
};

void* analytics_library() {
  static void* const library = dlopen("libgstanalytics-1.0.so.0", RTLD_NOW);
  return library;
}

bool has_analytics() {
  load_plugin();
  if (analytics_library() == nullptr) {
    skip("GstAnalytics came with GStreamer 1.24");
  }
  return analytics_library() != nullptr;
}

/// Each argument must have exactly its parameter's type.
template <class Result = gboolean, class... Arguments>
Result analytics_call(const char* name, Arguments... arguments) {
  void* function = dlsym(analytics_library(), name);
  REQUIRE(function != nullptr);
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

GstMeta* add_list(const Ref<GstBuffer>& buffer) {
  return analytics_call<GstMeta*>("gst_buffer_add_analytics_relation_meta", buffer.get());
}

Mtd add_face(GstMeta* list, const Rect& box) {
  Mtd face;
  REQUIRE(analytics_call("gst_analytics_relation_meta_add_od_mtd", list,
                         g_quark_from_string("face"), box.x, box.y, box.width, box.height, 0.75F,
                         &face));
  return face;
}

Mtd add_class(GstMeta* list) {
  Mtd kind;
  REQUIRE(analytics_call("gst_analytics_relation_meta_add_one_cls_mtd", list, 0.5F,
                         g_quark_from_string("smiling"), &kind));
  return kind;
}

std::vector<Mtd> entries_of(const Ref<GstBuffer>& buffer) {
  auto* list = analytics_call<GstMeta*>("gst_buffer_get_analytics_relation_meta", buffer.get());
  REQUIRE(list != nullptr);
  REQUIRE(gst_buffer_get_n_meta(buffer.get(), list->info->api) == 1);
  std::vector<Mtd> entries;
  gpointer position = nullptr;
  for (Mtd entry; analytics_call("gst_analytics_relation_meta_iterate", list, &position,
                                 guintptr{0}, &entry) != FALSE;) {
    entries.push_back(entry);
  }
  return entries;
}

std::string place_of(const Mtd& detection) {
  Rect box;
  gfloat confidence = 0;
  REQUIRE(analytics_call("gst_analytics_od_mtd_get_location", &detection, &box.x, &box.y,
                         &box.width, &box.height, &confidence));
  CHECK(confidence == 0.75F);
  CHECK(analytics_call<GQuark>("gst_analytics_od_mtd_get_obj_type", &detection) ==
        g_quark_from_string("face"));
  return box_text(box);
}

} // namespace

TEST_CASE("pixelate hides GstAnalytics detections, and trusts an empty list", "[analytics]") {
  if (!has_analytics()) {
    return;
  }
  const Picture picture = noise(kYard);
  Harness harness(Backend::cpu, "pixelate(8)");
  harness.send_caps(caps_text(kYard));

  Ref<GstBuffer> classified = to_buffer(picture);
  add_class(add_list(classified));
  CHECK(harness.read(harness.transform(std::move(classified))) ==
        expected("pixelate(8, all)", picture));

  Ref<GstBuffer> empty = to_buffer(picture);
  add_list(empty);
  CHECK(harness.read(harness.transform(std::move(empty))) == picture);

  Ref<GstBuffer> faces = with_boxes(to_buffer(picture), {{0, 40, 4, 4}});
  GstMeta* list = add_list(faces);
  add_face(list, {-4, 4, 20, 12});
  add_face(list, {40, 20, 9, 9});
  const Ref<GstBuffer> output = harness.transform(std::move(faces));
  CHECK(harness.read(output) == expected("pixelate(8, [0 4 16 12; 40 20 9 9; 0 40 4 4])", picture));
  CHECK(place_of(entries_of(output).at(0)) == "[-4 4 20 12]");
}

TEST_CASE("GstAnalytics detections move with their pixels, classes and tracks", "[analytics]") {
  if (!has_analytics()) {
    return;
  }
  constexpr int kRelateTo = 1 << 3;
  const Picture picture = noise(kYard);
  const Ref<GstBuffer> input = to_buffer(picture);
  GstMeta* list = add_list(input);
  add_face(list, {50, 0, 9, 9});
  const Mtd face = add_face(list, {8, 4, 20, 12});
  const Mtd kind = add_class(list);
  Mtd track;
  REQUIRE(analytics_call("gst_analytics_relation_meta_add_tracking_mtd", list, guint64{42},
                         GstClockTime{5}, &track));
  analytics_call("gst_analytics_tracking_mtd_update_last_seen", &track, GstClockTime{9});
  analytics_call("gst_analytics_relation_meta_set_relation", list, kRelateTo, face.id, kind.id);

  const std::string moves = "crop(0, 0, 48, 48) | flip(horizontal) | resize(24, 24)";
  Harness mover(Backend::cpu, moves);
  mover.send_caps(caps_text(kYard));
  Ref<GstBuffer> moved = mover.transform(Ref<GstBuffer>(gst_buffer_ref(input.get())));
  CHECK(place_of(entries_of(input).at(1)) == "[8 4 20 12]");
  const std::vector<Mtd> entries = entries_of(moved);
  REQUIRE(entries.size() == 4);
  CHECK(place_of(entries[0]) == "[0 0 0 0]");
  CHECK(place_of(entries[1]) == "[10 2 10 6]");
  CHECK(analytics_call<GQuark>("gst_analytics_cls_mtd_get_quark", &entries[2], gsize{0}) ==
        g_quark_from_string("smiling"));
  CHECK(analytics_call<int>("gst_analytics_relation_meta_get_relation", entries[1].meta,
                            entries[1].id, entries[2].id) == kRelateTo);
  guint64 id = 0;
  GstClockTime first_seen = 0;
  GstClockTime last_seen = 0;
  gboolean is_lost = TRUE;
  analytics_call("gst_analytics_tracking_mtd_get_info", &entries[3], &id, &first_seen, &last_seen,
                 &is_lost);
  CHECK(std::tuple(id, first_seen, last_seen, is_lost) == std::tuple(42U, 5U, 9U, FALSE));

  Harness hider(Backend::cpu, "pixelate(4)");
  hider.send_caps(caps_text({Format::nv12, 24, 24}));
  CHECK(hider.read(hider.transform(std::move(moved))) ==
        expected(moves + " | pixelate(4, [10 2 10 6])", picture));
}

TEST_CASE("A GstAnalytics detection is hidden after videoscale", "[analytics]") {
  if (!has_analytics()) {
    return;
  }
  const auto run = [](const std::string& chain) {
    Pipeline pipeline(test_source(kYard, 1, "zone-plate kx2=9000 ky2=7000") +
                      "videoscale name=scaler ! video/x-raw,width=128,height=96 ! " +
                      element_text(Backend::cpu, chain) + " ! fakesink");
    const Probe detector(
        pipeline.element("scaler").get(), "sink", [](GstBuffer* buffer, const GstCaps* /*caps*/) {
          add_face(analytics_call<GstMeta*>("gst_buffer_add_analytics_relation_meta", buffer),
                   {30, 20, 20, 12});
        });
    return pipeline.run().outputs.at(0);
  };
  const std::string face = "crop(60, 40, 40, 24)";
  CHECK(expected(face, run("pixelate(8)")) == expected(face, run("pixelate(8, all)")));
}

} // namespace rowflow::test
