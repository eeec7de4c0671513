#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "analyzer/compare/compare_report.h"
#include "analyzer/compare/compare_rows.h"
#include "analyzer/compare/remedies.h"
#include "analyzer/render/sources.h"
#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

using analysis::LoopModel;
using analysis::ModelKind;
using polyhedral::Status;

constexpr std::size_t shown_regions = 5;
constexpr std::size_t shown_remedies = 5;
constexpr std::size_t shown_names = 6;
constexpr std::size_t shown_conditions = 2;
constexpr std::size_t shown_rows = 12;
constexpr std::size_t shown_obstacles = 5;
constexpr std::size_t quoted_width = 72;

template <class Key>
std::uint64_t count_of(const std::map<Key, std::uint64_t>& counts, Key key) {
  return counts.contains(key) ? counts.at(key) : 0;
}

std::string checks_text(const analysis::CheckTotals& totals) {
  return fmt::format(
      "{} agree{}{}", grouped(totals.agreeing),
      totals.disagreeing > 0 ? ", " + grouped(totals.disagreeing) + " DISAGREE" : "",
      totals.not_checked > 0 ? ", " + grouped(totals.not_checked) + " not checked" : "");
}

std::string range_text(const format::Parameter& parameter, const format::Interval& range) {
  const auto value = [&](std::int64_t bits) {
    const auto whole = static_cast<std::uint64_t>(bits);
    if (parameter.is_base) return fmt::format("{:#x}", whole);
    return parameter.is_unsigned ? std::to_string(whole) : std::to_string(bits);
  };
  return fmt::format("{} = {}{}", parameter.name.empty() ? "?" : printable(parameter.name),
                     value(range.low), range.low != range.high ? ".." + value(range.high) : "");
}

class CompareText {
 public:
  CompareText(const graph::Run& run, const analysis::Comparison& comparison, bool shows_all,
              Sources& sources, std::ostream& out)
      : run_(run),
        comparison_(comparison),
        shows_all_(shows_all),
        out_(out),
        sources_(sources),
        loops_(comparison.regions.size()) {
    for (const LoopModel& loop : comparison.loops) {
      if (loop.region) loops_[*loop.region].push_back(&loop);
    }
  }

  void write() {
    write_totals();
    write_remedies();
    std::vector<std::size_t> order(comparison_.regions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t r) { return work_of(r); });
    std::size_t shown = 0;
    for (const std::size_t index : order) {
      const analysis::ComparedRegion& region = comparison_.regions[index];
      const bool is_hot = shown < shown_regions && region.run != nullptr && region.is_analysed;
      if (shows_all_ || is_hot ||
          std::ranges::any_of(region.edges, &polyhedral::ComparedEdge::disagrees)) {
        write_region(index);
        ++shown;
      }
    }
    if (shown < order.size()) {
      fmt::print(out_, "\n--all shows {}.\n", counted(order.size() - shown, "more region"));
    }
    write_obstacles();
  }

 private:
  std::uint64_t work_of(std::size_t region) const {
    std::set<graph::LoopId> seen;
    std::uint64_t work = 0;
    for (const LoopModel* loop : loops_[region]) {
      if (!seen.contains(run_.program().loop(loop->id).parent.value_or(0))) work += loop->work;
      seen.insert(loop->id);
    }
    return work;
  }

  std::string share(std::uint64_t work) const {
    return percent(std::min(1.0, work / std::max<double>(1, run_.profile().work)));
  }

  void write_totals() const {
    const analysis::ComparisonTotals& totals = comparison_.totals;
    fmt::print(out_, "Loops         {} affine, {} approximate, {} without a model\n",
               grouped(count_of(totals.loops, ModelKind::scop)),
               grouped(count_of(totals.loops, ModelKind::approximate)),
               grouped(count_of(totals.loops, ModelKind::unmodelled)));
    std::vector<std::string> reasons;
    for (const auto& [reason, count] : totals.reasons) {
      reasons.push_back(fmt::format("{} {}", grouped(count), analysis::name_of(reason)));
    }
    fmt::print(out_, "Edges         {} exercised, {} never exercised{}, {} unpredicted\n",
               grouped(count_of(totals.edges, Status::exercised)),
               grouped(count_of(totals.edges, Status::never_exercised)),
               reasons.empty() ? "" : fmt::format(" ({})", fmt::join(reasons, ", ")),
               grouped(count_of(totals.edges, Status::unpredicted)));
    fmt::print(out_, "GCC assumes   {}: isl refutes {}, and the run never saw {} more\n",
               counted(totals.gcc_assumed(), "dependent pair"), grouped(totals.gcc_refuted),
               grouped(totals.gcc_never_seen));
    fmt::print(out_, "Checks        counts: {}; distances: {}\n", checks_text(totals.counts),
               checks_text(totals.distances));
    if (totals.regions_not_analysed > 0) {
      fmt::print(out_, "Not analysed  {}\n", counted(totals.regions_not_analysed, "region"));
    }
    for (const analysis::ComparedRegion& region : comparison_.regions) {
      if (!region.is_out_of_time) continue;
      const format::Function& function = analysis::notes_of(run_.program(), region);
      fmt::print(out_, "Out of time   the region at {} lacks {}\n",
                 file_and_line(analysis::region_position(function, region.region)),
                 region.is_analysed ? "checks of counts and distances" : "its edges");
    }
    for (const std::string& gap : run_.profile().gaps) {
      fmt::print(out_, "Partial       {}\n", printable(gap));
    }
  }

  std::string loops_in_words(const std::set<graph::LoopId>& loops) const {
    std::vector<std::string> places;
    places.reserve(loops.size());
    for (const graph::LoopId id : loops)
      places.push_back(file_and_line(run_.program().loop(id).position));
    return (loops.size() > 1 ? "the loops at " : "the loop at ") + listed(places);
  }

  std::string effect_of(const analysis::RemedyGroup& group) const {
    const std::string edges = counted(group.edges, "edge");
    if (group.freed.empty()) {
      return fmt::format("It removes {}, but others stay in {} ({} of the work).", edges,
                         loops_in_words(group.loops), share(group.work));
    }
    return fmt::format("It removes {}, and {}frees {}.", edges,
                       group.needs_others ? "with the function's other remedies " : "",
                       loops_in_words(group.freed));
  }

  void write_remedies() const {
    const std::vector<analysis::RemedyGroup> groups = analysis::group_remedies(run_, comparison_);
    if (groups.empty()) return;
    out_ << "\nRemedies, by the work that they would free of all carried edges. Each held in this "
            "run;\napply one only if it holds for every input.\n";
    // Those of one function stand together, since a loop may need several.
    std::set<format::Index> shown;
    std::size_t hidden = groups.size();
    for (const analysis::RemedyGroup& best : groups) {
      if ((!shows_all_ && shown.size() == shown_remedies) || !shown.insert(best.function).second)
        continue;
      fmt::print(out_, "  {:>5}  {}\n", share(best.freed_work),
                 function_in_words(run_.program().function(best.function).name));
      for (const analysis::RemedyGroup& group : groups) {
        if (group.function != best.function) continue;
        write_remedy(group);
        --hidden;
      }
    }
    if (hidden > 0) fmt::print(out_, "  --all shows {} more.\n", hidden);
  }

  void write_remedy(const analysis::RemedyGroup& group) const {
    constexpr std::string_view indent = "         ";
    const auto say = [&](const analysis::RemedyGroup& part, std::size_t most) {
      out_ << wrapped("Remedy: " + printable(remedy_in_words(run_.program(), part, most)), indent);
    };
    if (group.kind != polyhedral::Remedy::Kind::rule_out) {
      say(group, shows_all_ ? group.subjects.size() : shown_names);
    } else {
      std::size_t shown = 0;
      for (const std::string& condition : group.subjects) {
        if (shows_all_ || shown++ < shown_conditions)
          say({group.function, group.kind, {condition}}, 1);
      }
      if (shown > shown_conditions)
        out_ << indent << "--all shows " << counted(shown - shown_conditions, "more condition")
             << ".\n";
    }
    out_ << wrapped(effect_of(group), indent);
  }

  void write_region(std::size_t index) {
    const analysis::ComparedRegion& region = comparison_.regions[index];
    const format::Function& function = analysis::notes_of(run_.program(), region);
    const format::Region& notes = function.model.regions[region.region];
    fmt::print(out_, "\n{} at {}{}: {}\n", printable(function.name),
               file_and_line(analysis::region_position(function, region.region)),
               region.linked ? ", with its callees" : "",
               region.run == nullptr
                   ? "never ran"
                   : fmt::format("{}, {} of the work", counted(region.run->executions, "execution"),
                                 share(work_of(index))));
    for (const LoopModel* loop : loops_[index]) {
      const graph::Position& position = run_.program().loop(loop->id).position;
      fmt::print(
          out_, "  {:<11} {:>5} | {}\n", analysis::name_of(loop->kind), position.line,
          shortened(sources_.line(*position.file, position.line).value_or(""), quoted_width));
    }
    if (region.run != nullptr) write_values("Parameters", notes, *region.run, false);
    if (region.run != nullptr && shows_all_) write_values("Bases", notes, *region.run, true);
    for (const polyhedral::CheckedAssumption& assumption : region.assumptions) {
      fmt::print(out_, "  Assumption ({}): {}\n", analysis::name_of(assumption.outcome),
                 printable(assumption.text));
    }
    if (region.expected_gain) {
      fmt::print(
          out_,
          "  New schedule: about {:.1f} times as fast on a large input, with `tbda cc --use`\n",
          *region.expected_gain);
    }
    if (region.is_analysed) write_rows(compare_rows(run_.program(), region, shows_all_));
  }

  void write_values(const char* heading, const format::Region& notes, const format::RegionRun& run,
                    bool of_bases) const {
    std::vector<std::string> ranges;
    for (std::size_t index = 0; index < notes.parameters.size(); ++index) {
      if (notes.parameters[index].is_base != of_bases || !run.hull[index]) continue;
      const std::string range = range_text(notes.parameters[index], run.hull[index].value());
      if (std::ranges::count(ranges, range) == 0) ranges.push_back(range);
    }
    if (ranges.empty()) return;
    // What has no name, or is a part of a Fortran descriptor, tells least.
    std::stable_partition(ranges.begin(), ranges.end(), [](const std::string& range) {
      return !range.starts_with('?') && range.find(".dim[") == range.npos &&
             range.find(".offset ") == range.npos;
    });
    const std::size_t more = shows_all_ ? 0 : ranges.size() - std::min(ranges.size(), shown_names);
    ranges.resize(ranges.size() - more);
    out_ << wrapped(fmt::format("{}: {}{}", heading, fmt::join(ranges, ", "),
                                more > 0 ? fmt::format(" and {} more", more) : ""),
                    "  ");
  }

  void write_rows(std::vector<CompareRow> rows) const {
    if (rows.empty()) return fmt::print(out_, "  No {}edge.\n", shows_all_ ? "" : "carried ");
    if (!shows_all_) rows = summarised(rows);
    const std::size_t urgent =
        std::ranges::count(rows, CompareRow::Rank::disagreement, &CompareRow::rank);
    const std::size_t all = rows.size();
    if (!shows_all_) rows.resize(std::min(all, std::max(shown_rows, urgent)));
    const std::size_t hidden = all - rows.size();
    rows.insert(rows.begin(), {{}, compare_headings});

    std::array<std::size_t, compare_headings.size()> widths{};
    for (const CompareRow& row : rows) {
      for (std::size_t k = 0; k + 1 < widths.size(); ++k) {
        widths[k] = std::max(widths[k], width_of(row.cells[k]));
      }
    }
    out_ << '\n';
    for (const CompareRow& row : rows) {
      for (std::size_t k = 0; k < widths.size(); ++k) {
        out_ << "  " << row.cells[k];
        out_ << std::string(widths[k] - std::min(widths[k], width_of(row.cells[k])), ' ');
      }
      out_ << '\n';
    }
    if (hidden > 0) fmt::print(out_, "  --all shows {}.\n", counted(hidden, "more row"));
  }

  void write_obstacles() const {
    std::vector<const LoopModel*> loops;
    for (const LoopModel& loop : comparison_.loops) {
      if (loop.kind == ModelKind::unmodelled && (shows_all_ || loop.work > 0))
        loops.push_back(&loop);
    }
    if (loops.empty()) return;
    std::ranges::stable_sort(loops, std::greater(), &LoopModel::work);
    if (!shows_all_) loops.resize(std::min(loops.size(), shown_obstacles));
    out_ << "\nLoops without a model\n";
    for (const LoopModel* loop : loops) {
      const graph::Position& position = run_.program().loop(loop->id).position;
      fmt::print(out_, "  {:>5}  {} {}{}\n", share(loop->work), file_and_line(position),
                 printable(loop->reason),
                 loop->obstacle.on_line_of(position) ? "" : " at " + file_and_line(loop->obstacle));
    }
  }

  const graph::Run& run_;
  const analysis::Comparison& comparison_;
  bool shows_all_;
  std::ostream& out_;
  Sources& sources_;
  std::vector<std::vector<const LoopModel*>> loops_;  // by region
};

}  // namespace

void write_compare_text(const graph::Run& run, const analysis::Comparison& comparison,
                        bool shows_all, Sources& sources, std::ostream& out) {
  CompareText(run, comparison, shows_all, sources, out).write();
}

}  // namespace tbda::report
