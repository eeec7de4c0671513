#include "runtime/races/tasks.h"

#include <algorithm>
#include <utility>

#include "runtime/format/validate.h"

namespace tbda::races {

using abi::Depend;
using abi::TaskFlags;

bool Tasks::knows(Time time) const {
  return std::any_of(stack_.rbegin(), stack_.rend(),
                     [&](const Task& task) { return task.known.contains(time); });
}

Strand Tasks::add_strand(Time first, Time last) {
  Task& task = stack_.back();
  task.known.add(first, last);
  task.latest_first = first;
  return {first, last, std::exchange(task.latest_last, last), std::exchange(task.news, {})};
}

void Tasks::begin(Word flags) {
  const Task& parent = stack_.back();
  if ((parent.flags & TaskFlags::final) != 0) flags |= TaskFlags::final | TaskFlags::undeferred;
  Task task{.flags = flags, .latest_first = parent.latest_first, .latest_last = parent.latest_last};
  // With the parent's strand in between, a chain of siblings is one interval.
  task.known.add(parent.latest_first, parent.latest_last);
  stack_.push_back(std::move(task));
}

void Tasks::depend(Word address, Depend kind) {
  format::require(stack_.size() > 1, "task");
  Task& task = stack_.back();
  const Predecessors& earlier = stack_[stack_.size() - 2].by_address[address];
  task.learn(earlier.writer);
  if (kind != Depend::in) task.learn(earlier.readers);
  if (kind != Depend::mutex) task.learn(earlier.mutexes);
  task.dependences.emplace_back(address, kind);
}

void Tasks::end() {
  format::require(stack_.size() > 1, "task");
  const Task task = std::move(stack_.back());
  stack_.pop_back();
  Task& parent = stack_.back();
  for (const auto& [address, kind] : task.dependences) {
    Predecessors& earlier = parent.by_address[address];
    if (kind == Depend::out) {
      earlier = {task.known, {}, {}};
    } else {
      (kind == Depend::in ? earlier.readers : earlier.mutexes).add(task.known);
    }
  }
  (task.flags & TaskFlags::undeferred) != 0 ? parent.learn(task.known)
                                            : parent.children.add(task.known);
  if (!groups_.empty()) groups_.back().add(task.known);
}

void Tasks::wait_for_children() {
  Task& task = stack_.back();
  task.learn(std::exchange(task.children, {}));
  task.by_address.clear();
}

void Tasks::end_group() {
  format::require(!groups_.empty(), "taskgroup");
  learn(groups_.back());
  groups_.pop_back();
}

void Tasks::forget() {
  for (Task& task : stack_) {
    task.known.clear();
    task.news.clear();
    task.children.clear();
    task.by_address.clear();
  }
  for (TimeSet& group : groups_) group.clear();
}

}  // namespace tbda::races
