#include "analyzer/verdicts/classes.h"
#include "analyzer/core/storage_names.h"

#include <algorithm>

namespace tbda::analysis {
namespace {

using format::Dependence;

bool is_write(const Member* member) { return member->reference->is_write; }

class Classifier {
 public:
  Classifier(const Storage& storage, const Extent& extent, const graph::Run& run,
             const Exposure& exposure, std::vector<Conflict>& conflicts)
      : storage_(storage), extent_(extent), run_(run), exposure_(exposure), conflicts_(conflicts) {}

  Class classify() {
    if (storage_.update) return Class::reduction;
    if (has(&Member::is_own_step)) return is_only_stepped() ? Class::induction : conflict();
    if (!has(is_write)) return Class::read_only;
    if (is_register()) return is_register_private() ? private_class() : conflict();
    if (has_unseen_steps()) return conflict();
    if (!has_link(&Link::is_carried)) return Class::shared;
    return can_be_copied() ? private_class() : conflict();
  }

 private:
  template <class Test>
  bool has(Test test) const {
    return std::ranges::any_of(storage_.members, test);
  }
  template <class Test>
  bool has_link(Test test) const {
    return std::ranges::any_of(storage_.links, test);
  }

  bool is_register() const {
    return storage_.members.front()->reference->storage == format::Storage::scalar;
  }
  bool is_one_value() const {
    return !has([](const Member* member) { return !is_scalar(*member); });
  }
  bool is_own_local() const {
    return !has([](const Member* member) {
      return member->callee != none || member->role().home != format::Home::local;
    });
  }

  /// A step has no edges, so none would show that a callee, or the recursion, writes it too.
  bool is_only_stepped() const {
    const auto is_other_write = [](const Member* m) { return is_write(m) && !m->is_own_step; };
    return is_register() || (!has(is_other_write) && (!extent_.is_recursive || is_own_local()));
  }

  /// A callee's loop steps a variable that nothing within this loop is seen to set. If this loop
  /// steps one in memory too, they may be the same, with all edges between them dropped.
  bool has_unseen_steps() const {
    const auto steps_memory = [](const Member& member) {
      return member.is_own_step && member.role().is_address_taken;
    };
    return has([](const Member* m) { return m->reference->is_step && m->callee != none; }) &&
           !has_link([](const Link* link) { return link->edge->kind == Dependence::flow; }) &&
           std::ranges::any_of(extent_.members, steps_memory);
  }

  bool is_register_private() const { return !has_link(&Link::is_carried) && !replaces_input(true); }

  /// Whether a write may replace a value from before the loop that was read. With `at_once`, one
  /// invocation must have done both. A register has no anti edges that would show it.
  bool replaces_input(bool at_once) const {
    const auto replaces = [&](const Member* member) {
      return is_write(member) && (!at_once || member->replaces_live_in || extent_.is_recursive);
    };
    if (is_register()) {
      return extent_.facts.most_iterations >= 2 && has(&Member::live_in) && has(replaces);
    }
    return has_link([&](const Link* link) {
      return link->edge->kind == Dependence::anti && extent_.members[link->source].live_in &&
             replaces(&extent_.members[link->sink]);
    });
  }

  /// No class says that the copies of a conditional one must start with its value.
  Class conditional_class() {
    return replaces_input(false) ? conflict() : Class::conditional_lastprivate;
  }

  bool can_be_copied() const {
    const auto prevents = [&](const Link* link) {
      return link->is_carried && (link->edge->kind == Dependence::flow ||
                                  extent_.members[link->sink].role().is_release);
    };
    return !has_link(prevents) && !replaces_input(true) &&
           (!extent_.is_recursive || is_own_local());
  }

  Class private_class() {
    const bool is_first = has(&Member::live_in);
    const bool is_exposed = !is_register() && has([&](const Member* member) {
      return is_write(member) && exposure_.is_exposed(*member, extent_);
    });
    if (has(&Member::live_out_earlier) || (is_exposed && !rewrites_everything())) {
      return is_one_value() ? conditional_class() : conflict();
    }
    if (!is_exposed && !has(&Member::live_out_last)) {
      return is_first ? Class::firstprivate : Class::private_only;
    }
    // That the last iteration was among those that wrote it may be luck.
    const bool is_always_written = is_register() ? writes() >= extent_.facts.iterations
                                                 : first_writes() >= extent_.facts.iterations;
    if (is_one_value() && !is_always_written) return conditional_class();
    return is_first ? Class::firstprivate_lastprivate : Class::lastprivate;
  }

  std::uint64_t writes() const {
    std::uint64_t count = 0;
    for (const Member* member : storage_.members)
      count += is_write(member) ? member->executions : 0;
    return count;
  }

  std::uint64_t overwrites(bool carried) const {
    std::uint64_t count = 0;
    for (const Link* link : storage_.links) {
      if (link->edge->kind == Dependence::output && link->is_carried == carried) {
        count += link->edge->count;
      }
    }
    return count;
  }

  /// The writes that are the first to their element in their iteration.
  std::uint64_t first_writes() const { return writes() - std::min(writes(), overwrites(false)); }

  /// Whether each iteration writes every element that any does, so that the last one leaves the
  /// result. Counting tells, if the writes have one size and the invocations one length.
  bool rewrites_everything() const {
    const graph::LoopFacts& facts = extent_.facts;
    if (is_one_value()) return first_writes() >= facts.iterations;
    const std::uint64_t size = (*std::ranges::find_if(storage_.members, is_write))->reference->size;
    if (size == 0 ||
        has([&](const Member* m) { return is_write(m) && m->reference->size != size; })) {
      return false;
    }
    const std::uint64_t elements = first_writes() - std::min(first_writes(), overwrites(true));
    return facts.iterations == facts.invocations * facts.most_iterations &&
           first_writes() == elements * facts.most_iterations;
  }

  Class conflict() {
    for (const Link* link : storage_.links) {
      if (!link->is_carried) continue;
      const format::Edge& edge = *link->edge;
      conflicts_.push_back({ConflictKind::dependence, run_.access(edge.sink).position,
                            run_.variable(edge), edge.carrier_iterations, &edge,
                            storage_of(run_, edge)});
    }
    if (!has_link(&Link::is_carried) || has(&Member::is_own_step)) {
      const auto is_culprit = [](const Member* m) { return is_write(m) && !m->is_own_step; };
      auto culprit = std::ranges::find_if(storage_.members, is_culprit);
      const Member& member =
          culprit != storage_.members.end() ? **culprit : *storage_.members.front();
      // In a register only the first write of an invocation replaces the value from before it.
      const std::uint64_t limit =
          is_register() ? extent_.facts.invocations : extent_.facts.iterations;
      conflicts_.push_back(
          {ConflictKind::overwrite, run_.access(member.site).position, member.reference->variable,
           std::min(member.executions, limit), nullptr,
           graph::storage_of(*run_.access(member.site).function, *member.reference)});
    }
    return Class::speculative;
  }

  const Storage& storage_;
  const Extent& extent_;
  const graph::Run& run_;
  const Exposure& exposure_;
  std::vector<Conflict>& conflicts_;
};

}  // namespace

Class classify(const Storage& storage, const Extent& extent, const graph::Run& run,
               const Exposure& exposure, std::vector<Conflict>& conflicts) {
  return Classifier(storage, extent, run, exposure, conflicts).classify();
}

}  // namespace tbda::analysis
