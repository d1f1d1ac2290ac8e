#pragma once

#include <cstddef>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

// The parts of TBB that haft uses, on standard threads, for the thread sanitizer's build alone. The
// sanitizer cannot see TBB's library hand work over, and would report every loop. No queue or
// pool orders two tasks here, so it cannot hide a race between them.

namespace tbb {

namespace info {
inline int default_concurrency() {
    return 2;
}
}  // namespace info

class global_control {
public:
    enum parameter { max_allowed_parallelism };

    global_control(parameter /*which*/, std::size_t threads) {
        launch = threads > 1 ? std::launch::async : std::launch::deferred;
    }

    static inline std::launch launch = std::launch::async;
};

class task_group {
public:
    template <typename Task>
    void run(Task task) {
        tasks_.push_back(std::async(global_control::launch, std::move(task)));
    }

    void wait() {
        for (std::future<void>& task : std::exchange(tasks_, {})) {
            task.get();
        }
    }

private:
    std::vector<std::future<void>> tasks_;
};

template <typename First, typename... Others>
void parallel_invoke(const First& first, const Others&... others) {
    task_group group;
    (group.run([&others] { others(); }), ...);
    first();
    group.wait();
}

struct simple_partitioner {};

/// Neighbouring indices always run on different threads.
template <typename Index, typename Body>
void parallel_for(Index first, Index end, const Body& body, simple_partitioner /*split*/ = {}) {
    const auto every_other = [&](Index start) {
        for (Index index = start; index < end; index += 2) {
            body(index);
        }
    };
    if (first + 1 < end) {
        parallel_invoke([&] { every_other(first); }, [&] { every_other(first + 1); });
    } else {
        every_other(first);
    }
}

// Not std::once_flag, which the sanitizer leaves locked when the call throws.
struct collaborative_once_flag {
    std::mutex mutex;
    bool done = false;
};

template <typename Task>
void collaborative_call_once(collaborative_once_flag& flag, const Task& task) {
    const std::scoped_lock lock(flag.mutex);
    if (!flag.done) {
        task();
        flag.done = true;
    }
}

}  // namespace tbb
