#include "memory/alias.hpp"

#include <vector>

namespace rowflow::gst {
namespace {

/// Before 1.24 a buffer lets go of its parent before its memory. The parent's pool then finds that
/// memory shared, and discards it.
void free_before_parents(GstMiniObject* alias) noexcept {
  static const GstMiniObjectFreeFunction free_buffer =
      Owned<GstBuffer>(gst_buffer_new())->mini_object.free;
  std::vector<Owned<GstBuffer>> parents;
  gpointer position = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta_filtered(GST_BUFFER_CAST(alias), &position,
                                                                GST_PARENT_BUFFER_META_API_TYPE)) {
    parents.emplace_back(
        gst_buffer_ref(reinterpret_cast<const GstParentBufferMeta*>(meta)->buffer));
  }
  free_buffer(alias);
}

} // namespace

Owned<GstBuffer> alias_of(GstBuffer* input) {
  Owned<GstBuffer> alias(gst_buffer_new());
  for (guint i = 0; i < gst_buffer_n_memory(input); ++i) {
    gst_buffer_append_memory(alias.get(), gst_buffer_get_memory(input, i));
  }
  gst_buffer_copy_into(alias.get(), input, GST_BUFFER_COPY_METADATA, 0, -1);
  gst_buffer_add_parent_buffer_meta(alias.get(), input);
  alias->mini_object.free = free_before_parents;
  return alias;
}

} // namespace rowflow::gst
