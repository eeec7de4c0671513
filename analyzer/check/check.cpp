#include "analyzer/check/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "analyzer/core/names.h"
#include "analyzer/render/text.h"

namespace tbda::check {
namespace {

using analysis::Class;
using format::ClauseKind;
using format::Doubt;
using format::Promise;
using graph::GivenDirective;
using graph::LoopId;

constexpr double hot_share = 0.01;

/// The run knows what OpenMP's routines and the locks do, and a library that is given no pointer
/// reaches none of the program's data.
bool may_touch_data(const format::Call& call) {
  const format::Reach& reach = call.reach;
  constexpr std::array known{
      "omp_",         "GOMP_", "pthread_mutex_", "pthread_spin_", "pthread_cond_",
      "pthread_once", "mtx_",  "__cxa_guard_",   "__cxa_atexit",  "_ZNSt18condition_variable"};
  const auto names_it = [&](const char* start) { return call.symbol.starts_with(start); };
  return !call.is_const && std::ranges::none_of(known, names_it) &&
         (!reach.is_system || reach.has_pointers || !reach.variables.empty());
}

std::string_view word_for(ClauseKind kind) {
  return graph::pick(kind, "private", "firstprivate", "lastprivate", "reduction", "linear");
}

std::string doubt_in_words(const Fault& fault) {
  if (fault.doubt == Doubt::mixed_updates)
    return fmt::format(
        "line {} does more with {} than update it, and a thread only has its own part",
        fault.sink.position.line, fault.storage);
  const std::string race = fmt::format("lines {} and {} race on {}", fault.source.position.line,
                                       fault.sink.position.line,
                                       fault.storage.empty() ? "unnamed storage" : fault.storage);
  if (fault.doubt == Doubt::alone)
    return "the program asked for one thread, and with more, " + race;
  return race +
         (fault.doubt == Doubt::own_storage
              ? ", unless a thread's number chooses the storage or the access"
              : ", unless what the later one had read from a flag or under a lock orders them");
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
    if (!judgement.faults.empty() && judgement.faults.front().doubt == Doubt::no_doubt) {
      std::erase_if(judgement.faults,
                    [](const Fault& fault) { return fault.doubt != Doubt::no_doubt; });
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
    if (!given_.loops.empty())
      return (is_of_one_thread() || !notes_.unchecked.empty()) && facts().invocations > 0;
    const auto is_of_its_function = [&](const format::Context& context) {
      return context.function == given_.run.directive.function;
    };
    return !notes_.unchecked.empty() &&
           std::ranges::any_of(verdicts_.run().profile().contexts, is_of_its_function);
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
    // A copy that the proof does not have may lose a value, or lack one.
    const auto is_harmless = [&](const format::DataClause& clause) {
      const auto is_it = [&](const auto& item) {
        return item.second == clause.variable && item.first.starts_with(word_for(clause.kind));
      };
      const format::OpenMpLoop& loop = given_.function->loops[notes_.loops[0]].openmp;
      return !clause.is_used || clause.variable.empty() || clause.variable == loop.header.name ||
             (clause.kind == ClauseKind::firstprivate && !clause.is_written) ||
             std::ranges::any_of(items, is_it);
    };
    return proved.atomics.empty() && proved.rewrite == openmp::Rewrite() &&
           proved.thread_globals.empty() && std::ranges::all_of(items, is_given) &&
           std::ranges::all_of(notes_.clauses, is_harmless);
  }

  /// Why the runs could have missed a fault. Empty if they could not.
  std::string blind_spot(const std::vector<Fault>& doubtful) const {
    const format::DirectiveRun& run = given_.run;
    if (!notes_.unchecked.empty()) return notes_.unchecked;
    if (!doubtful.empty()) return doubt_in_words(doubtful.front());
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
    return doubtful_clause();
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

  /// Where the loop does not do with a variable what its clause is for.
  std::string doubtful_clause() const {
    constexpr std::uint64_t several_for_each_thread = 8;
    for (const format::DataClause& clause : notes_.clauses) {
      const analysis::Variable* variable = variable_in(verdicts_, given_, clause.variable);
      if (variable == nullptr || variable->callee != nullptr ||
          variable->kind == Class::read_only || clause.is_implicit)
        continue;
      const bool is_arithmetic =
          clause.update == format::Operator::add || clause.update == format::Operator::multiply;
      if (is_arithmetic && variable->is_scalar && variable->kind != Class::reduction &&
          variable->kind != Class::induction)
        return fmt::format(
            "the loop does more with {} than update it, and a thread only has its own part",
            clause.variable);
      if (clause.kind == ClauseKind::linear && variable->kind != Class::induction &&
          variable->kind != Class::shared)
        return fmt::format("not each iteration steps the linear {} alike", clause.variable);
      if (clause.is_array && clause.kind < ClauseKind::reduction &&
          variable->kind == Class::shared && facts().most_iterations >= several_for_each_thread)
        return fmt::format(
            "its iterations write different parts of {}, which stay in the threads' copies",
            clause.variable);
      if (graph::is_changed_firstprivate_array(clause) && given_.has_threads() &&
          variable->kind != Class::private_only)
        return fmt::format(
            "its iterations read the first value of {} and also change it, so what they read "
            "may depend on the schedule",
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
