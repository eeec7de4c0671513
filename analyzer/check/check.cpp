#include "analyzer/check/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analyzer/core/names.h"
#include "analyzer/render/text.h"

namespace tbda::check {
namespace {

using analysis::Class;
using format::ClauseKind;
using format::Promise;
using graph::GivenDirective;
using graph::LoopId;

constexpr double hot_share = 0.01;

/// The run knows what OpenMP's routines and the locks do, and a library that is given no pointer
/// reaches none of the program's data.
bool may_touch_data(const format::Call& call) {
  const format::Reach& reach = call.reach;
  return !call.is_const && !call.symbol.starts_with("omp_") && !call.symbol.starts_with("GOMP_") &&
         !call.symbol.starts_with("pthread_mutex_") &&
         (!reach.is_system || reach.has_pointers || !reach.variables.empty());
}

std::string_view word_for(ClauseKind kind) {
  return graph::pick(kind, "private", "firstprivate", "lastprivate", "reduction", "linear");
}

class Judge {
 public:
  Judge(const analysis::Verdicts& verdicts, const GivenDirective& given)
      : verdicts_(verdicts), given_(given), notes_(*given.notes) {}

  Judgement judge() const {
    Judgement judgement{&given_};
    judgement.needless = needless_clauses();
    if (!has_run()) return judgement;
    if (notes_.unchecked.empty()) judgement.faults = find_faults(verdicts_, given_);
    if (!judgement.faults.empty() && !judgement.faults.front().is_alone) {
      std::erase_if(judgement.faults, [](const Fault& fault) { return fault.is_alone; });
      judgement.status = Status::wrong;
    } else if (judgement.faults.empty() && is_proved()) {
      judgement.status = Status::proved;
    } else {
      judgement.reason = blind_spot(std::exchange(judgement.faults, {}));
      judgement.status = judgement.reason.empty() ? Status::observed : Status::not_checked;
    }
    return judgement;
  }

 private:
  const graph::LoopFacts& facts() const { return verdicts_.facts()[given_.loops[0]]; }
  bool is_of_one_thread() const { return notes_.promise >= Promise::lanes; }

  bool has_run() const {
    if (given_.run.in_team + given_.run.alone + given_.run.outside > 0) return true;
    return !given_.loops.empty() && (is_of_one_thread() || !notes_.unchecked.empty()) &&
           facts().invocations > 0;
  }

  /// The proof is of the loop alone, and so says nothing of the code beside it in a region.
  bool is_proved() const {
    if (given_.loops.size() != 1 || !(notes_.starts_team || is_of_one_thread()) ||
        !notes_.unchecked.empty() || !notes_.suspect_reads.empty() ||
        !verdicts_[given_.loops[0]].is_proved())
      return false;
    const openmp::Directive& proved = *verdicts_[given_.loops[0]].directive;
    const auto is_given = [&](const std::pair<std::string, std::string>& item) {
      return std::ranges::any_of(notes_.clauses, [&](const format::DataClause& clause) {
        std::string opening = fmt::format("{}(", word_for(clause.kind));
        if (clause.update) opening += fmt::format("{}:", analysis::name_of(*clause.update));
        const bool has_copy =
            clause.kind != ClauseKind::reduction && clause.kind != ClauseKind::linear;
        return clause.variable == item.second &&
               (opening == item.first || (item.first == "private(" && has_copy));
      });
    };
    const auto items = openmp::items_in(proved.clauses);
    const auto is_proved_reduction = [&](const format::DataClause& clause) {
      const auto is_it = [&](const auto& item) {
        return item.second == clause.variable && item.first.starts_with("reduction(");
      };
      return clause.kind != ClauseKind::reduction || std::ranges::any_of(items, is_it);
    };
    return proved.atomics.empty() && proved.rewrite == openmp::Rewrite() &&
           proved.thread_globals.empty() && std::ranges::all_of(items, is_given) &&
           std::ranges::all_of(notes_.clauses, is_proved_reduction);
  }

  /// Why the runs could have missed a fault. Empty if they could not.
  std::string blind_spot(const std::vector<Fault>& lone_faults) const {
    const format::DirectiveRun& run = given_.run;
    if (!notes_.unchecked.empty()) return notes_.unchecked;
    if (!lone_faults.empty()) {
      const Fault& fault = lone_faults.front();
      return fmt::format(
          "the program asked for one thread, and with more, lines {} and {} would race on {}",
          fault.source.position.line, fault.sink.position.line, fault.storage);
    }
    if (const std::vector<std::string>& gaps = verdicts_.run().profile().gaps; !gaps.empty())
      return "the profile is partial: " + gaps.front();
    if (!is_of_one_thread() && run.in_team + run.alone == 0)
      return "it only ran outside of any parallel region";
    if (notes_.promise == Promise::threads && run.in_team == 0)
      return "the program asked for one thread";
    if (notes_.promise == Promise::threads && run.most_units < 2)
      return "it only ran within another parallel region, where it has one thread";
    if (!given_.loops.empty() && std::ranges::all_of(given_.loops, [&](LoopId id) {
          return verdicts_.facts()[id].most_iterations < 2 && run.most_units < 2;
        }))
      return "its loop never had two iterations";
    if (const format::Call* call = unseen_call())
      return fmt::format("it calls {}, which was not built with `tbda cc`",
                         call->callee.empty() ? "a pointer" : call->callee);
    if (is_of_one_thread() && (notes_.is_ordered || (notes_.safe_length && notes_.collapsed > 1)) &&
        !verdicts_[given_.loops[0]].conflicts.empty())
      return notes_.is_ordered
                 ? "its lanes depend on each other, and it has `ordered simd`"
                 : "`safelen` counts across the rows of its nest, which depend on each other";
    return unrecognised_reduction();
  }

  const format::Call* unseen_call() const {
    for (const auto [function, call] : given_.run.opaque_calls) {
      const format::Call& noted = verdicts_.run().program().function(function).calls[call];
      if (may_touch_data(noted)) return &noted;
    }
    if (!is_of_one_thread() || given_.loops.empty()) return nullptr;
    const auto found = std::ranges::find_if(
        facts().opaque_calls, [](const auto& one) { return may_touch_data(*one.call); });
    return found != facts().opaque_calls.end() ? found->call : nullptr;
  }

  std::string unrecognised_reduction() const {
    for (const format::DataClause& clause : notes_.clauses) {
      const analysis::Variable* variable = variable_in(verdicts_, given_, clause.variable);
      const bool is_arithmetic =
          clause.update == format::Operator::add || clause.update == format::Operator::multiply;
      if (is_arithmetic && variable != nullptr && variable->kind == Class::speculative &&
          variable->is_scalar)
        return fmt::format(
            "the loop does more with {} than update it, and a thread only has its own part",
            clause.variable);
    }
    return "";
  }

  std::vector<std::string> needless_clauses() const {
    std::vector<std::string> sentences;
    for (const format::DataClause& clause : notes_.clauses) {
      if (clause.is_implicit || clause.variable.empty()) continue;
      const analysis::Variable* variable = variable_in(verdicts_, given_, clause.variable);
      const std::string text =
          fmt::format("`{}({})`", word_for(clause.kind), report::printable(clause.variable));
      if (!clause.is_used) {
        sentences.push_back(text + " is needless: the construct does not use the variable.");
      } else if (clause.kind == ClauseKind::reduction && !clause.is_written) {
        sentences.push_back(text + " is needless: the construct never changes the variable.");
      } else if (clause.kind == ClauseKind::firstprivate && variable != nullptr &&
                 variable->kind == Class::private_only) {
        sentences.push_back(text + " could be `private`: no iteration read the first value.");
      }
    }
    return sentences;
  }

  const analysis::Verdicts& verdicts_;
  const GivenDirective& given_;
  const format::Directive& notes_;
};

std::vector<LoopId> undirected_loops(const analysis::Verdicts& verdicts) {
  const graph::GivenDirectives& given = verdicts.given();
  const auto is_free = [&](LoopId id) {
    const GivenDirective* own = given.at(id);
    return verdicts[id].verdict == analysis::Verdict::parallel && verdicts[id].directive &&
           verdicts.work_share(id) >= hot_share && (own == nullptr || !own->has_threads()) &&
           !given.is_within(id) && !given.is_around(id);
  };
  std::vector<LoopId> loops;
  for (const LoopId id : verdicts.run().program().listed_loops()) {
    const auto is_outermost = [&](format::Index context) {
      return std::ranges::count_if(verdicts.run().open_loops(context), is_free) == 1;
    };
    if (is_free(id) && std::ranges::any_of(verdicts.facts()[id].contexts, is_outermost))
      loops.push_back(id);
  }
  std::ranges::stable_sort(loops, std::greater(),
                           [&](LoopId id) { return verdicts.work_share(id); });
  return loops;
}

}  // namespace

std::size_t Check::count(Status status) const {
  return std::ranges::count(judgements, status, &Judgement::status);
}

std::string Check::failure() const {
  const std::vector<std::string>& gaps = verdicts.run().profile().gaps;
  if (const std::size_t wrong = count(Status::wrong); wrong > 0)
    return report::counted(wrong, "directive") + (wrong == 1 ? " is wrong" : " are wrong");
  if (!gaps.empty()) return "the profile is partial: " + report::printable(gaps.front());
  if (judgements.empty())
    return "the profile has no directive; build the program with `tbda cc` and -fopenmp";
  return count(Status::observed) + count(Status::proved) == 0 ? "no directive could be checked"
                                                              : "";
}

Check check_directives(const analysis::Verdicts& verdicts) {
  std::map<std::pair<graph::Position::Key, std::string_view>, Judgement> worst;
  for (const GivenDirective& given : verdicts.given().all()) {
    Judgement judgement = Judge(verdicts, given).judge();
    const auto [entry, is_new] =
        worst.try_emplace({given.position.key(), given.notes->name}, judgement);
    if (judgement.status < entry->second.status) entry->second = std::move(judgement);
  }
  Check check{verdicts};
  for (auto& [key, judgement] : worst) check.judgements.push_back(std::move(judgement));
  check.undirected = undirected_loops(verdicts);
  return check;
}

std::string_view name_of(Status status) {
  return graph::pick(status, "wrong", "not-checked", "observed", "proved", "not-run");
}

}  // namespace tbda::check
