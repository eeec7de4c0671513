#include "analyzer/parallelize/directive.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/analysis/clauses.h"
#include "analyzer/graph/names.h"
#include "analyzer/parallelize/loop_source.h"
#include "analyzer/parallelize/speculation.h"

namespace tbda::parallelize {
namespace {

using analysis::Class;
using analysis::ObstacleKind;
using analysis::Variable;
using format::Index;

constexpr std::size_t most_sinks = 8;
constexpr std::uint64_t heavy_iteration = 1000;  // worth fetching one at a time

Names changing_in(const analysis::Findings& findings) {
  Names names;
  for (const Variable& variable : findings.variables) {
    if (variable.is_local || variable.kind != Class::read_only) names.insert(variable.name);
  }
  return names;
}

class Writer {
 public:
  Writer(const analysis::Verdicts& verdicts, Directive& directive)
      : run_(verdicts.run()),
        findings_(verdicts[directive.loop]),
        facts_(verdicts.facts()[directive.loop]),
        loop_(run_.program().loop(directive.loop)),
        is_fortran_(run_.program().function(loop_.function).language == format::Language::fortran),
        directive_(directive) {}

  void write() {
    check_form();
    source_ = (is_fortran_ ? read_fortran_loop : read_c_loop)(*directive_.source, loop_.position,
                                                              changing_in(findings_));
    if (directive_.construct == Construct::simd) {
      directive_.width = findings_.safe_vector_length.value_or(1);
      words_ = {"simd", fmt::format("safelen({})", directive_.width)};
    } else if (directive_.construct == Construct::ordered) {
      add_ordering();
    } else {
      words_ = {"parallel", "for"};
      if (is_uneven()) words_.emplace_back("schedule(dynamic)");
    }
    add_clauses();
    directive_.is_proved = findings_.is_proved;
    directive_.text = fmt::to_string(fmt::join(words_, " "));
    const Insertion head =
        source_->before_loop(words_, findings_.is_proved ? "tbda: proved" : "tbda: observed");
    directive_.insertions.insert(directive_.insertions.begin(), head);
  }

 private:
  void check_form() const {
    if (loop_.form == format::LoopForm::implicit) throw Declined("the compiler made it");
    for (const analysis::Obstacle& obstacle : findings_.obstacles) {
      if (obstacle.kind == ObstacleKind::early_exit) throw Declined("a jump can leave it");
      if (obstacle.kind == ObstacleKind::non_canonical) {
        throw Declined("it is not in OpenMP's canonical form");
      }
    }
  }

  /// The calling contexts of the loop and of all that ran within it.
  bool is_within(Index context) const {
    return std::ranges::count(run_.open_loops(context), loop_.id) > 0;
  }

  /// Whether heavy iterations differ in length, as those of a triangle do.
  bool is_uneven() const {
    if (facts_.work < heavy_iteration * facts_.iterations) return false;
    std::uint64_t uneven = 0;
    for (const format::Context& inner : run_.profile().contexts) {
      if (inner.is_loop() && is_within(inner.parent) &&
          4 * inner.iterations < 3 * inner.invocations * inner.most_iterations) {
        uneven = std::max(uneven, inner.work);
      }
    }
    return 2 * uneven > facts_.work;
  }

  void add_clauses() {
    analysis::Clauses clauses(is_fortran_);
    Names named;
    for (const Variable& variable : findings_.variables) {
      if (variable.kind == Class::speculative && variable.is_scalar) {
        throw Declined(fmt::format("its iterations pass on the scalar {}", variable.name));
      }
      if (ties_to_thread(variable) && directive_.construct != Construct::simd) {
        throw Declined(
            fmt::format("other threads would not see the thread-local {}", variable.name));
      }
      if (!needs_clause(variable)) continue;
      if (variable.name.empty() && variable.kind == Class::induction) continue;
      if (!named.insert(variable.name).second) {
        throw Declined(fmt::format("the parts of {} need different clauses", variable.name));
      }
      directive_.has_reduction |= variable.kind == Class::reduction;
      if (variable.fits_clause) {
        add_whole(variable, clauses);
      } else {
        add_indirect(variable, clauses);
      }
    }
    for (const std::string& clause : clauses.list()) {
      if (directive_.construct == Construct::simd && clause.starts_with("firstprivate")) {
        throw Declined("`simd` has no firstprivate clause");
      }
      words_.push_back(clause);
    }
  }

  void add_whole(const Variable& variable, analysis::Clauses& clauses) {
    const std::string name(variable.name);
    source_->check_item(variable);
    if (variable.kind != Class::induction || name == source_->counter().name) {
      clauses.add(variable, name);
    } else if (directive_.construct == Construct::ordered) {
      throw Declined("`ordered` cannot step " + name);
    } else if (variable.is_structure) {
      throw Declined(fmt::format("`linear` cannot step {}, which is no integer or pointer", name));
    } else {
      words_.push_back(fmt::format("linear({}:{})", name, source_->step_of(name)));
    }
  }

  void add_indirect(const Variable& variable, analysis::Clauses& clauses) {
    if (variable.is_structure && variable.kind >= Class::conditional_lastprivate) {
      throw Declined(fmt::format("no clause can make the structure {} {}", variable.name,
                                 name_of(variable.kind)));
    }
    if (variable.kind != Class::reduction || !variable.is_direct ||
        directive_.construct == Construct::simd) {
      throw Declined(fmt::format(
          "no clause can make {}{} {}: it is reached through a pointer or in a callee",
          variable.name.empty() ? "unnamed storage" : variable.name,
          variable.callee ? " of " + variable.callee->name : "", name_of(variable.kind)));
    }
    if (const std::string section = source_->section_of(variable.name); !section.empty()) {
      source_->check_item(variable);
      return clauses.add(variable, section);
    }
    const std::vector<Insertion> atomics = source_->atomic_updates(variable.name);
    if (atomics.empty()) throw Declined(fmt::format("a macro hides the use of {}", variable.name));
    insert(atomics);
    for (Index index = 0; const format::Site& site : run_.profile().sites) {
      const format::Reference& reference = *run_.access(index++).reference;
      if (reference.is_write && reference.variable == variable.name && is_within(site.context)) {
        directive_.synchronisations += site.executions;
      }
    }
  }

  /// The distances of the conflicts over `depth` loops from this one, or none if they vary.
  std::set<format::DistanceVector> distances(std::size_t depth) const {
    std::set<format::DistanceVector> all;
    for (const analysis::Conflict& conflict : findings_.conflicts) {
      const format::Edge& edge = *conflict.edge;
      const std::size_t first = run_.open_loops(edge.carrier).size() - 1;
      // Of repeated reads an edge holds only the latest, and the others would go unordered.
      const bool hides_reads = edge.kind == format::Dependence::anti &&
                               2 * edge.count <= run_.profile().sites[edge.source].executions;
      if (hides_reads || edge.minimum.size() < first + depth) return {};
      const auto part = [&](const format::DistanceVector& vector) {
        return format::DistanceVector(vector.begin() + first, vector.begin() + first + depth);
      };
      if (part(edge.minimum) != part(edge.maximum)) return {};
      all.insert(part(edge.minimum));
    }
    return all.size() <= most_sinks ? all : std::set<format::DistanceVector>();
  }

  void add_ordering() {
    std::vector<Counter> counters{source_->counter()};
    std::unique_ptr<LoopSource> inner = source_->only_inner();
    if (*findings_.safe_vector_length > 1 || distances(2).empty()) inner.reset();
    if (inner) counters.push_back(inner->counter());
    const std::set<format::DistanceVector> sinks = distances(counters.size());
    if (sinks.empty()) throw Declined("the distances of its conflicts are not constant");
    if (std::ranges::count(counters, 0, &Counter::direction) > 0) {
      throw Declined("`ordered` needs a step of one");
    }
    Words wait{"ordered"};
    for (const format::DistanceVector& sink : sinks) {
      Words entries;
      for (std::size_t at = 0; at < sink.size(); ++at) {
        const std::int64_t offset = -sink[at] * counters[at].direction;
        entries.push_back(counters[at].name + (offset == 0 ? "" : fmt::format("{:+}", offset)));
      }
      wait.push_back(fmt::format("depend(sink: {})", fmt::join(entries, ", ")));
    }
    words_ = {"parallel", "for", fmt::format("ordered({})", counters.size()),
              "schedule(static, 1)"};
    insert((inner ? inner : source_)->around_body(wait, {"ordered", "depend(source)"}));
    if (!inner) directive_.width = sinks.begin()->front();
    directive_.synchronisations = inner ? inner_iterations() : facts_.iterations;
  }

  std::uint64_t inner_iterations() const {
    std::uint64_t iterations = 0;
    for (const format::Context& inner : run_.profile().contexts) {
      if (run_.loop_at(inner.parent) == loop_.id) iterations += inner.iterations;
    }
    return iterations;
  }

  void insert(const std::vector<Insertion>& more) {
    directive_.insertions.insert(directive_.insertions.end(), more.begin(), more.end());
  }

  const graph::Run& run_;
  const analysis::Findings& findings_;
  const graph::LoopFacts& facts_;
  const graph::Loop& loop_;
  bool is_fortran_;
  Directive& directive_;
  std::unique_ptr<LoopSource> source_;
  Words words_;
};

}  // namespace

Directive make_directive(const analysis::Verdicts& verdicts, graph::LoopId id, Construct construct,
                         const SourceText& source) {
  if (construct == Construct::speculative) return make_mark(verdicts, id, source);
  Directive directive{id, construct, &source};
  Writer(verdicts, directive).write();
  return directive;
}

std::string_view name_of(Construct construct) {
  return graph::pick(construct, "parallel", "ordered", "simd", "speculative");
}

}  // namespace tbda::parallelize
