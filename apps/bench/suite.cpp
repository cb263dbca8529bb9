#include "suite.hpp"

#include "image/layout.hpp"
#include "measure.hpp"

#include <tbb/parallel_for_each.h>
#include <unistd.h>

#include <map>

namespace rowflow::bench {
namespace {

using Cases = std::vector<Case>::const_iterator;

struct Prepared {
  const Case& spec;
  ConstImageView scene;
  std::unique_ptr<Task> task{};
  std::string error{};
};

/// Cases with the same name for this share their kernels.
std::string kernels_name(const Case& spec) { return spec.name + " on " + format_text(spec); }

/// A batch ends before its references would outgrow half of this machine's memory.
Cases end_of_batch(Cases first, Cases end) {
  constexpr std::size_t kReferenceBytesPerByte = 10; // The result and the stages' wider frames.
  const std::size_t budget = sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
  std::size_t used = 0;
  for (auto next = first; next != end; ++next) {
    used += detail::frame_bytes(next->input) * kReferenceBytesPerByte;
    if (next->subject == Subject::planning || (next != first && used > budget)) {
      return next;
    }
  }
  return end;
}

/// Uses all cores, and is over before any timing starts. Cases that share kernels go one after
/// another, so that only the first compiles.
std::vector<Prepared> prepare(const Device& device, Cases first, Cases end, Scenes& scenes) {
  std::vector<Prepared> prepared;
  prepared.reserve(end - first);
  std::map<std::string, std::vector<Prepared*>> families;
  for (auto spec = first; spec != end; ++spec) {
    prepared.push_back({*spec, scenes.of(spec->scene, spec->input)});
    families[kernels_name(*spec)].push_back(&prepared.back());
  }
  const auto make_task = [&](Prepared* item) {
    try {
      const auto make = item->spec.array ? make_array_task : make_chain_task;
      item->task = make(device, item->spec, item->scene);
    } catch (const Error& error) {
      item->error = error.what();
    }
  };
  tbb::parallel_for_each(families.begin(), families.end(), [&](const auto& family) {
    const std::vector<Prepared*>& members = family.second;
    make_task(members.front());
    tbb::parallel_for_each(members.begin() + 1, members.end(), make_task);
  });
  return prepared;
}

/// Only saves time, by compiling side by side. A case that fails here fails again on its own row.
void warm_array_kernels(const Device& device, const Rig& rig, Cases first, Cases end,
                        const Guard& guard) {
  try {
    guard.enter("warming the array kernels");
    tbb::parallel_for_each(first, end, [&](const Case& spec) {
      if (spec.array) {
        warm_array_kernel(device, *spec.array);
      }
    });
  } catch (const Error& error) {
    require_sound(rig, error.what());
  }
  guard.leave();
}

Result plan_or_fail(const Device& device, const Case& spec, const Guard& guard) {
  try {
    guard.enter("planning " + spec.name);
    return measure_planning(device, spec);
  } catch (const Error& error) {
    return {spec, error.what()};
  }
}

Result measure_or_fail(const Device& device, Rig& rig, Prepared& item, const Guard& guard) {
  if (!item.task) {
    return {item.spec, item.error};
  }
  try {
    guard.enter(kernels_name(item.spec) + " in " + memory_text(item.spec) + " memory");
    return measure(device, rig, *item.task, guard);
  } catch (const Error& error) {
    require_sound(rig, error.what());
    return {item.spec, error.what()};
  }
}

} // namespace

void run_suite(const Device& device, const std::vector<Case>& cases, Scenes& scenes,
               const Guard& guard, const Listener& listener) {
  std::unique_ptr<Rig> rig; // Made late, so that planning is the first to load a kernel.
  for (auto next = cases.begin(); next != cases.end();) {
    if (next->subject == Subject::planning) {
      listener.result(plan_or_fail(device, *next++, guard));
      guard.leave();
      continue;
    }
    if (!rig) {
      rig = make_rig(device);
      for (const std::string& notice : rig->absent_peers()) {
        listener.notice(notice);
      }
    }
    const auto end = end_of_batch(next, cases.end());
    warm_array_kernels(device, *rig, next, end, guard);
    for (Prepared& item : prepare(device, next, end, scenes)) {
      listener.result(measure_or_fail(device, *rig, item, guard));
      guard.leave();
    }
    next = end;
  }
}

} // namespace rowflow::bench
