#include "element/unread_messages.hpp"

namespace rowflow::gst {
namespace {

/// At least what a value has allocated. A growing array may have room for twice its entries, and
/// those of one array are alike.
std::size_t bytes_behind(const GValue* value) {
  constexpr std::size_t kEmptyArray = 256;
  if (G_VALUE_TYPE(value) != GST_TYPE_ARRAY) {
    return 0;
  }
  const std::size_t entries = gst_value_array_get_size(value);
  const std::size_t each = entries > 0 ? bytes_behind(gst_value_array_get_value(value, 0)) : 0;
  return kEmptyArray + entries * (2 * sizeof(GValue) + each);
}

std::size_t bytes_of(GstMessage* message) {
  constexpr std::size_t kEmptyMessage = 1024;
  std::size_t bytes = kEmptyMessage;
  if (const GstStructure* body = gst_message_get_structure(message)) {
    gst_structure_foreach(
        body,
        [](GQuark /*field*/, const GValue* value, gpointer sum) -> gboolean {
          *static_cast<std::size_t*>(sum) += 3 * sizeof(GValue) + bytes_behind(value);
          return TRUE;
        },
        &bytes);
  }
  return bytes;
}

/// A message's share of the total.
struct Share {
  std::shared_ptr<std::atomic<std::size_t>> total;
  std::size_t bytes;
};

} // namespace

bool UnreadMessages::admit(GstMessage* message) {
  const std::size_t bytes = bytes_of(message);
  // One alone always goes, or a reader of very long lists would get none.
  if (*bytes_ > 0 && *bytes_ + bytes > kMostMebibytes << 20) {
    return false;
  }
  *bytes_ += bytes;
  gst_mini_object_weak_ref(
      GST_MINI_OBJECT_CAST(message),
      [](gpointer own, GstMiniObject* /*freed*/) {
        const std::unique_ptr<Share> share(static_cast<Share*>(own));
        *share->total -= share->bytes;
      },
      new Share{bytes_, bytes});
  return true;
}

} // namespace rowflow::gst
