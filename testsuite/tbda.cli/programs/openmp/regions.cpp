// Marked as in clauses.c.
#include <omp.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <vector>

namespace {

constexpr int size = 100;
std::array<int, size> first, second;
int shared_value;
int own_value;
#pragma omp threadprivate(own_value)

void shift_second() {
#pragma omp for
  for (int i = 1; i < size; i++) second[i] = first[i - 1];  // check: observed
}

void barriers() {
#pragma omp parallel  // check: observed
  {
#pragma omp for nowait
    for (int i = 0; i < size; i++) first[i] = i;  // check: observed
#pragma omp for
    for (int i = 0; i < size; i++) second[i] = first[i];  // check: observed
#pragma omp for nowait
    for (int i = 0; i < size; i++) first[i] = 2 * i;  // check: wrong no-barrier nowait
    shift_second();
#pragma omp for nowait schedule(dynamic)
    for (int i = 0; i < size; i++) first[i] = i;  // check: wrong no-barrier nowait
#pragma omp for
    for (int i = 0; i < size; i++) second[i] = first[i];  // check: observed
#pragma omp single nowait  // check: wrong no-barrier
    shared_value = 1;
    own_value = shared_value;
  }
#pragma omp parallel  // check: wrong threads
  shared_value = 2;
#pragma omp parallel sections  // check: wrong sections
  {
    first[0] = 1;
#pragma omp section
    second[0] = 1;
#pragma omp section
    second[1] = first[0];
  }
}

void storage_of_threads() {
  std::vector<std::vector<int>> scratch(omp_get_max_threads(), std::vector<int>(4));
#pragma omp parallel for
  for (int i = 0; i < size; i++) {  // check: observed
    std::vector<int>& own = scratch[omp_get_thread_num()];
    own[i % 4] = own[0] / 2 + i;
  }
#pragma omp parallel for
  for (int i = 0; i < size; i++) scratch[0][0] = omp_get_thread_num();  // check: wrong iterations
#pragma omp parallel for
  for (int i = 0; i < size; i++) own_value = own_value / 2 + i;  // check: observed
  std::vector<int> found;
  std::mutex guard;
#pragma omp parallel  // check: observed
  {
    std::vector<int> own;
#pragma omp for nowait
    for (int i = 0; i < size; i++) own.insert(own.end(), i);  // check: observed
    const std::lock_guard<std::mutex> held(guard);
    found.insert(found.end(), own.begin(), own.end());
  }
#pragma omp parallel for
  for (auto at = found.begin(); at < found.end(); ++at) *at += 1;  // check: observed
  std::atomic<int> count{0};
#pragma omp parallel for
  for (int value : found) count += value;  // check: observed
}

int counted() {
  static const int count = first[0] + 1;
  return count;
}

void locks_and_signals() {
  int total = 0;
#pragma omp parallel  // check: wrong threads barrier
  {
#pragma omp for reduction(+ : total) nowait
    for (int i = 0; i < size; i++) total += counted();  // check: observed
#pragma omp master
    second[0] = total;
  }
  int best = -1;
#pragma omp parallel  // check: not-checked
  {
    const int own = omp_get_thread_num();
    first[own] = own;
#pragma omp critical
    best = best / 2 + own;
    second[own] = first[0];
  }
#pragma omp parallel for
  for (int i = 0; i < size; i++) second[i == 3 ? 2 : i] = omp_get_thread_num();  // check: not-checked
  std::mutex guard;
  std::condition_variable changed;
  bool is_ready = false;
#pragma omp parallel sections  // check: observed
  {
    {
      std::unique_lock<std::mutex> held(guard);
      changed.wait(held, [&] { return is_ready; });
    }
#pragma omp section
    {
      const std::lock_guard<std::mutex> held(guard);
      is_ready = true;
      changed.notify_one();
    }
  }
}

void other_locks() {
  pthread_spinlock_t spin;
  pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE);
#pragma omp parallel for
  for (int i = 0; i < size; i++) {  // check: observed
    pthread_spin_lock(&spin);
    shared_value += i;
    pthread_spin_unlock(&spin);
  }
  std::shared_mutex guard;
#pragma omp parallel for
  for (int i = 0; i < size; i++) {  // check: not-checked
    if (i % 2 == 0) {
      const std::unique_lock held(guard);
      shared_value += i;
    } else {
      const std::shared_lock held(guard);
      first[i] = shared_value;
    }
  }
#pragma omp parallel for
  for (int i = 0; i < size; i++) {  // check: wrong iterations
    guard.lock();
    guard.unlock();
    shared_value += i;
  }
}

void tasks() {
#pragma omp parallel  // check: observed
#pragma omp single  // check: observed
  {
    int x = 0;
    int y = 0;
#pragma omp task shared(x) depend(out : x)  // check: observed
    x = 1;
#pragma omp task shared(x, y) depend(in : x)  // check: observed
    y = x;
#pragma omp taskwait
#pragma omp task shared(x)  // check: wrong tasks depend
    x = y;
    first[0] = x;
#pragma omp taskwait
#pragma omp task  // check: observed
    {
#pragma omp task  // check: wrong tasks
      second[0] = 1;
    }
#pragma omp taskwait
    first[0] = second[0];
#pragma omp taskgroup
#pragma omp task  // check: observed
    {
#pragma omp task  // check: observed
      second[1] = 1;
    }
    first[1] = second[1];
#pragma omp taskloop
    for (int i = 2; i < size; i++) second[i] = first[i] + y;  // check: observed
#pragma omp taskloop
    for (int i = 3; i < size; i++) second[i] = second[i - 1];  // check: wrong tasks
  }
}

#pragma omp declare reduction(append : std::vector<int> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))

void containers_of_tasks() {
  std::vector<int> found;
#pragma omp parallel  // check: observed
#pragma omp single  // check: observed
#pragma omp taskloop reduction(append : found)
  for (int i = 0; i < size; i++) found.insert(found.end(), i);  // check: not-checked
}

// The race lies late in a step that starts as many before it did.
void late_race(int steps) {
  static std::array<int, 20000> cells;
#pragma omp parallel  // check: observed
  for (int step = 0; step < steps; step++) {
#pragma omp for
    for (int i = 1; i < 20000; i++) {  // check: wrong iterations
      if (i % 3 != 0) cells[step == steps - 1 && i == 19999 ? 1 : i] = step;
    }
  }
}

}  // namespace

int main() {
  barriers();
  storage_of_threads();
  locks_and_signals();
  other_locks();
  tasks();
  containers_of_tasks();
  late_race(6);
}
