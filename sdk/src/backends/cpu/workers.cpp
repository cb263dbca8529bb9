#include "backends/cpu/workers.hpp"

#include <pthread.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <vector>

#ifdef ROWFLOW_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace rowflow::detail::cpu {
namespace {

/// Tells ThreadSanitizer of an order that oneTBB keeps where it cannot see.
struct HandOver {
#ifdef ROWFLOW_THREAD_SANITIZER
  void give() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void give() {}
  void take() {}
#endif
};

struct ThreadTrial {
  int remaining;
  int status = 0;
};

/// Each thread starts the next and waits for it, so that all are alive at once.
void* try_threads(void* argument) {
  constexpr std::size_t kWorkerStack = 4 << 20; // As oneTBB's.
  ThreadTrial& trial = *static_cast<ThreadTrial*>(argument);
  if (trial.remaining-- > 0) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kWorkerStack);
    pthread_t next{};
    if (const int status = pthread_create(&next, &attributes, try_threads, &trial); status != 0) {
      trial.status = status;
    } else {
      pthread_join(next, nullptr);
    }
    pthread_attr_destroy(&attributes);
  }
  return nullptr;
}

/// oneTBB's workers start one another, and one that cannot ends the process. So just before more
/// of them are first needed, as many threads are tried.
void require_room_for_workers(int count) {
  static std::atomic<int> tried = 0;
  if (const int known = tried; count > known) {
    ThreadTrial trial{count - known};
    try_threads(&trial);
    if (trial.status != 0) {
      throw std::system_error(trial.status, std::generic_category());
    }
    tried = count;
  }
}

} // namespace

int available_cores() {
  // If memory runs out while oneTBB first counts them, any later call into it waits for ever.
  static const int cores = [] {
    try {
      return tbb::task_arena().max_concurrency();
    } catch (const std::bad_alloc&) {
      return 1;
    }
  }();
  return cores;
}

struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;

  /// oneTBB frees an arena only once a worker has found it empty. On a busy machine they would pile
  /// up as filters come and go, so they are used again.
  struct Spares {
    std::mutex mutex;
    std::vector<std::unique_ptr<Arena>> arenas;
    std::size_t made = 0;
  };

  /// Never destroyed, since a static filter may go after it.
  static Spares& spares() {
    static Spares& all = *new Spares;
    return all;
  }
};

Workers::Workers(int count) {
  // Asked for more threads than there are cores, oneTBB would print a warning.
  const int threads = std::min(count, available_cores());
  Arena::Spares& spares = Arena::spares();
  const std::lock_guard lock(spares.mutex);
  const auto spare =
      std::find_if(spares.arenas.begin(), spares.arenas.end(),
                   [&](const auto& arena) { return arena->max_concurrency() == threads; });
  if (spare != spares.arenas.end()) {
    arena_ = std::move(*spare);
    spares.arenas.erase(spare);
    return;
  }
  spares.arenas.reserve(++spares.made); // So that the destructor cannot fail.
  arena_ = std::make_unique<Arena>(threads);
  arena_->initialize();
}

Workers::~Workers() {
  Arena::Spares& spares = Arena::spares();
  const std::lock_guard lock(spares.mutex);
  spares.arenas.push_back(std::move(arena_));
}

void Workers::run(int count, const std::function<void(int)>& task) {
  require_room_for_workers(arena_->max_concurrency() - 1);
  HandOver start;
  HandOver end;
  const auto handed_over = [&](int index) {
    start.take();
    task(index);
    end.give();
  };
  start.give();
  arena_->execute([&] { tbb::parallel_for(0, count, handed_over, tbb::simple_partitioner()); });
  end.take();
}

} // namespace rowflow::detail::cpu
