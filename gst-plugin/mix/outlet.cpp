#include "mix/outlet.hpp"

#include "memory/alias.hpp"

#include <rowflow/error.hpp>

#include <utility>

namespace rowflow::gst::mix {
namespace {

[[noreturn]] void fail_to_allocate() {
  throw Error(ErrorCode::out_of_memory,
              "cannot allocate an output frame; GST_DEBUG=rowflow:1 shows why");
}

void carry_over(Stream& stream, GstBuffer* input, GstBuffer* output) {
  gst_buffer_copy_into(
      output, input,
      static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0, -1);
  GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP);
  GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(input, &position)) {
    if (meta->info->transform_func != nullptr && stream.plan()->preserves(*meta, input)) {
      meta->info->transform_func(output, meta, input, _gst_meta_transform_copy, &whole);
    }
  }
  stream.regions().move_metas(*stream.plan(), input, output);
}

} // namespace

bool Outlet::follow(Stream& stream) {
  GstCaps* caps = stream.plan()->output_caps();
  if (caps_ && (caps_.get() == caps || gst_caps_is_equal(caps_.get(), caps))) {
    return true;
  }
  if (!gst_pad_peer_query_accept_caps(element_->srcpad, caps)) {
    return false;
  }
  gst_aggregator_set_src_caps(element_, caps);
  const Owned<GstQuery> query(gst_query_new_allocation(caps, TRUE));
  gst_pad_peer_query(element_->srcpad, query.get());
  return decide_allocation(stream, query.get());
}

bool Outlet::decide_allocation(Stream& stream, GstQuery* query) {
  if (!stream.decide_allocation(query)) {
    return false;
  }
  GstBufferPool* pool = nullptr;
  gst_query_parse_nth_allocation_pool(query, 0, &pool, nullptr, nullptr, nullptr);
  replace_pool(Owned<GstBufferPool>(pool));
  caps_.reset(gst_caps_ref(stream.plan()->output_caps()));
  for (Owned<GstEvent>& event : std::exchange(waiting_, {})) {
    send(std::move(event));
  }
  return true;
}

void Outlet::send(Owned<GstEvent> event) {
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_SEGMENT) {
    // The base class sends this one before the first buffer.
    GST_OBJECT_LOCK(element_);
    gst_event_copy_segment(event.get(), &GST_AGGREGATOR_PAD_CAST(element_->srcpad)->segment);
    GST_OBJECT_UNLOCK(element_);
  }
  if (caps_) {
    gst_pad_push_event(element_->srcpad, event.release());
  } else if (GST_EVENT_TYPE(event.get()) != GST_EVENT_GAP) {
    waiting_.push_back(std::move(event));
  }
}

Owned<GstBuffer> Outlet::output_for(Stream& stream, Owned<GstBuffer>& input) {
  Owned<GstBuffer> output;
  if (stream.plan()->passes_through()) {
    output = stream.repack_for_downstream(input.get());
    if (!output) {
      // Metas cannot be added to a buffer that others hold too.
      return gst_buffer_is_writable(input.get()) ? std::move(input) : alias_of(input.get());
    }
  } else {
    GstBuffer* blank = nullptr;
    if (!gst_buffer_pool_is_active(pool_.get()) && !gst_buffer_pool_set_active(pool_.get(), TRUE)) {
      fail_to_allocate();
    }
    const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool_.get(), &blank, nullptr);
    if (flow == GST_FLOW_FLUSHING) {
      return nullptr;
    }
    if (flow != GST_FLOW_OK) {
      fail_to_allocate();
    }
    output.reset(blank);
  }
  carry_over(stream, input.get(), output.get());
  return output;
}

void Outlet::set_flushing(bool flushing) {
  const std::lock_guard lock(mutex_);
  if (pool_ && gst_buffer_pool_is_active(pool_.get())) {
    gst_buffer_pool_set_flushing(pool_.get(), flushing);
  }
}

void Outlet::replace_pool(Owned<GstBufferPool> pool) {
  const std::lock_guard lock(mutex_);
  if (pool_) {
    gst_buffer_pool_set_active(pool_.get(), FALSE);
  }
  pool_ = std::move(pool);
}

void Outlet::clear() {
  replace_pool(nullptr);
  caps_.reset();
  waiting_.clear();
}

} // namespace rowflow::gst::mix
