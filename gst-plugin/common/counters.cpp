#include "common/counters.hpp"

#include <string>

namespace rowflow::gst {

void Counters::restart(Backend backend) {
  const std::lock_guard lock(mutex_);
  totals_ = Stats{backend};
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

std::uint64_t Counters::add(std::uint64_t Stats::*total, int more) {
  const std::lock_guard lock(mutex_);
  return totals_.*total += more;
}

Owned<GstStructure> Counters::to_structure() const {
  const std::lock_guard lock(mutex_);
  const std::string backend(totals_.backend ? to_string(*totals_.backend) : "none");
  Owned<GstStructure> stats(gst_structure_new("rowflow-stats", "backend", G_TYPE_STRING,
                                              backend.c_str(), "chain", G_TYPE_STRING,
                                              totals_.chain.c_str(), nullptr));
  const auto put = [&](const char* field, guint64 value) {
    gst_structure_set(stats.get(), field, G_TYPE_UINT64, value, nullptr);
  };
  put("frames", totals_.frames);
  put("dropped", totals_.dropped);
  put("unposted", totals_.unposted);
  put("copies", totals_.copies);
  put("registrations", totals_.registrations);
  put("compiles", totals_.compiles);
  put("time-per-frame", totals_.frames == 0 ? 0 : totals_.time.count() / totals_.frames);
  return stats;
}

} // namespace rowflow::gst
