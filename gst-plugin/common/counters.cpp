#include "common/counters.hpp"

#include <string>

namespace rowflow::gst {

void Counters::restart(Backend backend) {
  const std::lock_guard lock(mutex_);
  totals_ = Totals{backend};
}

void Counters::set_backend(Backend backend) {
  const std::lock_guard lock(mutex_);
  totals_.backend = backend;
}

void Counters::set_chain(const Chain& chain) {
  const std::lock_guard lock(mutex_);
  totals_.chain = chain.to_string();
}

void Counters::add_frame(int copies, std::chrono::nanoseconds time) {
  const std::lock_guard lock(mutex_);
  ++totals_.frames;
  totals_.copies += copies;
  totals_.time += time;
}

void Counters::add_dropped_frame() {
  const std::lock_guard lock(mutex_);
  ++totals_.dropped;
}

bool Counters::add_unposted_message() {
  const std::lock_guard lock(mutex_);
  return ++totals_.unposted == 1;
}

void Counters::add_copies(int copies) {
  const std::lock_guard lock(mutex_);
  totals_.copies += copies;
}

void Counters::add_registrations(int registrations) {
  const std::lock_guard lock(mutex_);
  totals_.registrations += registrations;
}

void Counters::add_compiles(int compiles) {
  const std::lock_guard lock(mutex_);
  totals_.compiles += compiles;
}

Owned<GstStructure> Counters::to_structure() const {
  const std::lock_guard lock(mutex_);
  const std::string backend(totals_.backend ? to_string(*totals_.backend) : "none");
  Owned<GstStructure> stats(gst_structure_new("rowflow-stats", "backend", G_TYPE_STRING,
                                              backend.c_str(), "chain", G_TYPE_STRING,
                                              totals_.chain.c_str(), nullptr));
  const auto add = [&](const char* field, guint64 value) {
    gst_structure_set(stats.get(), field, G_TYPE_UINT64, value, nullptr);
  };
  add("frames", totals_.frames);
  add("dropped", totals_.dropped);
  add("unposted", totals_.unposted);
  add("copies", totals_.copies);
  add("registrations", totals_.registrations);
  add("compiles", totals_.compiles);
  add("time-per-frame", totals_.frames == 0 ? 0 : totals_.time.count() / totals_.frames);
  return stats;
}

} // namespace rowflow::gst
