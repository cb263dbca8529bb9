#include "measure.hpp"

#include "common/text.hpp"
#include "image/layout.hpp"
#include "streams/streams.hpp"
#include "workload.hpp"

#include <algorithm>
#include <limits>

namespace rowflow::bench {
namespace {

bool is_transfer(const Case& spec) {
  return spec.subject == Subject::upload || spec.subject == Subject::download;
}

/// For the limit and the peers, of which only the median is wanted.
const Schedule& companion_schedule(Pace pace) {
  if (pace == Pace::paced) {
    return kPacedMedianOnly;
  }
  return pace == Pace::queued ? kQueued : kWaited;
}

/// A right result goes before a wrong one, and then the faster. A wrong one is still told of, as it
/// may have been the faster.
void keep_better(std::vector<PeerResult>& results, const PeerResult& candidate) {
  const auto rank = [](const PeerResult& peer) {
    return std::pair(!peer.problem.empty(), peer.us.value_or(std::numeric_limits<double>::max()));
  };
  const auto same = std::find_if(results.begin(), results.end(), [&](const PeerResult& peer) {
    return peer.name == candidate.name;
  });
  if (same == results.end()) {
    results.push_back(candidate);
    return;
  }
  PeerResult worse = candidate;
  if (rank(candidate) < rank(*same)) {
    std::swap(worse, *same);
    same->passed_over = std::move(worse.passed_over);
  }
  if (!worse.problem.empty()) {
    same->passed_over.push_back(detail::concat(
        worse.way, worse.us ? detail::concat(" in ", *worse.us, " us") : "", ": ", worse.problem));
  }
}

class Measurement {
public:
  Measurement(const Device& device, Rig& rig, Task& task, const Guard& guard)
      : device_(device), rig_(rig), task_(task), spec_(task.spec), guard_(guard),
        workload_(device, rig, task,
                  spec_.subject == Subject::download ? Memory::device : spec_.memory,
                  spec_.subject == Subject::upload ? Memory::device : spec_.memory, spec_.pace) {}

  Result take() {
    Result result{spec_};
    const Contender ours = task_.contender(rig_, workload_.from(), workload_.to());
    const Trial trial = workload_.trial(ours.job, ours.launch);
    if (const auto mismatch = workload_.check(ours, trial)) {
      result.error = *mismatch;
      return result;
    }
    result.launches = task_.launches;
    result.bytes_moved = task_.bytes_read + task_.further_bytes;
    if (is_transfer(spec_)) {
      result.timing = time_in_turn({trial}, kWaited).front();
      return result;
    }
    result.only_reads = !task_.output;
    *result.bytes_moved += task_.output ? detail::frame_bytes(*task_.output) : 0;
    if (spec_.pace == Pace::waited) {
      time_all_in_turn(trial, result);
    } else {
      time_beside_limit(trial, result);
      add_peers(result);
    }
    return result;
  }

  void add_peers(Result& result) const {
    for (const Peer& peer : rig_.peers(task_)) {
      keep_better(result.peers, measure_peer(peer));
    }
  }

private:
  void time_beside_limit(const Trial& ours, Result& result) const {
    const Trial limit = workload_.trial(rig_.limit(task_), Launch::graph);
    const Schedule& schedule = companion_schedule(spec_.pace);
    const std::vector<Timing> timings = spec_.pace == Pace::paced
                                            ? std::vector{time_in_turn({ours}, kPaced).front(),
                                                          time_in_turn({limit}, schedule).front()}
                                            : time_in_turn({ours, limit}, schedule);
    result.timing = timings[0];
    result.copy_us = timings[1].median_us;
  }

  /// A wall clock's figures drift with what else the host does, from one moment to the next. So
  /// the peers take turns with Rowflow too.
  void time_all_in_turn(const Trial& ours, Result& result) const {
    const bool on_gpu = device_.backend() == Backend::cuda;
    std::vector<Trial> trials{
        ours, workload_.trial(rig_.limit(task_), on_gpu ? Launch::graph : Launch::blocking)};
    std::vector<PeerResult> peers;
    for (const Peer& peer : rig_.peers(task_)) {
      if (on_gpu && peer.on_cpu) { // The GPU would idle its clocks meanwhile.
        keep_better(result.peers, measure_peer(peer));
        continue;
      }
      const PeerResult checked = attempt(peer, [&](PeerResult& theirs) {
        trials.push_back(checked_trial(peer, workload_, true, theirs));
      });
      if (trials.size() > 2 + peers.size()) {
        peers.push_back(checked);
      } else {
        keep_better(result.peers, checked);
      }
    }
    if (!on_gpu) {
      // One thread stays slow for some milliseconds after several have run, which would flatter
      // those.
      for (Trial& trial : trials) {
        trial = settled(trial, spec_.threads ? 30e3 : 3e3);
      }
    }
    const std::vector<Timing> timings = time_in_turn(trials, on_gpu ? kWaited : kWaitedOnCpu);
    result.timing = timings[0];
    result.copy_us = timings[1].median_us;
    for (std::size_t i = 0; i < peers.size(); ++i) {
      peers[i].us = timings[2 + i].median_us;
      keep_better(result.peers, peers[i]);
    }
  }

  PeerResult measure_peer(const Peer& peer) const {
    PeerResult recorded = try_peer(peer, true);
    if (recorded.problem.empty() || spec_.pace != Pace::queued || peer.on_cpu) {
      return recorded;
    }
    // Libraries do not say which of their functions a graph can record.
    PeerResult plain = try_peer(peer, false);
    return recorded.us && plain.problem == recorded.problem ? recorded : plain;
  }

  PeerResult try_peer(const Peer& peer, bool may_record) const {
    return attempt(peer, [&](PeerResult& result) {
      std::optional<Workload> on_host;
      if (peer.on_cpu) {
        on_host.emplace(device_, rig_, task_, Memory::host, Memory::host, Pace::waited);
      }
      const Trial trial = checked_trial(peer, on_host ? *on_host : workload_, may_record, result);
      result.us = time_in_turn({trial}, companion_schedule(spec_.pace)).front().median_us;
    });
  }

  /// What `work` throws becomes the peer's problem, unless it has left the device unusable.
  template <class Work> PeerResult attempt(const Peer& peer, const Work& work) const {
    PeerResult result{peer.name, peer.way};
    try {
      guard_.enter(peer.name + " " + peer.way + " on " + format_text(spec_));
      work(result);
    } catch (const Error& error) {
      result.problem = error.what();
      require_sound(rig_, result.problem);
    }
    return result;
  }

  Trial checked_trial(const Peer& peer, const Workload& workload, bool may_record,
                      PeerResult& result) const {
    const Contender theirs = peer.make();
    const Launch launch = may_record ? theirs.launch : Launch::stream;
    const Trial trial = workload.trial(theirs.job, launch);
    result.problem = workload.check(theirs, trial).value_or("");
    result.calls = theirs.calls;
    result.plain_launches = spec_.pace == Pace::queued && launch == Launch::stream;
    return [trial, answer = theirs.answer] { return trial(); }; // The job writes to it.
  }

  const Device& device_;
  Rig& rig_;
  Task& task_;
  const Case& spec_;
  const Guard& guard_;
  Workload workload_;
};

} // namespace

void require_sound(const Rig& rig, const std::string& error) {
  try {
    rig.finish();
  } catch (const Error&) {
    throw Fault(error);
  }
}

Result measure(const Device& device, Rig& rig, Task& task, const Guard& guard) {
  if (!task.spec.stream) {
    return Measurement(device, rig, task, guard).take();
  }
  Result result{task.spec};
  const StreamUse::Figure figure = task.spec.stream->figure;
  (figure == StreamUse::rate ? measure_row_rate : measure_row_latency)(device, rig, task, result);
  if (figure == StreamUse::last_row) {
    // A library of whole frames can start only then.
    Measurement(device, rig, task, guard).add_peers(result);
  }
  return result;
}

} // namespace rowflow::bench
