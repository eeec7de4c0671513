#include "analyzer/diff/diff_report.h"

#include <fmt/format.h>

#include <ostream>

#include "analyzer/render/colour.h"
#include "analyzer/render/json.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/loop_text.h"

namespace tbda::report {
namespace {

using analysis::Change;
using analysis::ChangeKind;
using analysis::Verdicts;
using graph::LoopId;

constexpr Rule regression{
    "regressed", "A loop that was parallel has gained a conflict.",
    "In the earlier profile no iteration of this loop depended on another. In the later one some "
    "do, so running it on several threads can change its result.",
    "Look at the two accesses that the message links, and remove the dependence between them. If "
    "it is meant, take the loop's directive away and record a new baseline.",
    true};

constexpr Rule lost_sight{
    "unchecked", "The runs cannot show whether the loop has gained a conflict.",
    "The loop was parallel, and the later run did not reach it or could not see all that it does. "
    "Or it has a conflict, and the earlier profile is too incomplete to tell if that is new.",
    "Profile both versions to their end on the same input, with all that the loop calls built by "
    "`tbda cc`. If the change is meant, record a new baseline.",
    true};

constexpr Rule partial_run{
    "partial", "The later profile lacks events.",
    "A part of the later run was not observed, so a loop may have gained a conflict unseen.",
    "Remove the cause that the message names, and profile the whole run again.", true};

bool fails(const Change& change) {
  return change.kind == ChangeKind::regressed || change.kind == ChangeKind::unchecked;
}

std::string gap_in_words(const std::string& gap) {
  return "the new profile is partial, so the check fails: " + printable(gap);
}

std::vector<ChangeKind> all_kinds() {
  std::vector<ChangeKind> kinds;
  for (int kind = 0; kind <= static_cast<int>(ChangeKind::last); ++kind) {
    kinds.push_back(static_cast<ChangeKind>(kind));
  }
  return kinds;
}

const std::string& function_of(const Verdicts& verdicts, LoopId id) {
  const graph::Program& program = verdicts.run().program();
  return program.function(program.loop(id).function).name;
}

Json side_json(const Verdicts& verdicts, std::optional<LoopId> id) {
  if (!id) return {};
  return Json::object()
      .set("id", *id)
      .set_position(verdicts.run().program().loop(*id).position)
      .set("function", function_of(verdicts, *id))
      .set("verdict", name_of(verdicts[*id].verdict))
      .set("summary", Json::name(summary_of(verdicts[*id])));
}

}  // namespace

void write_diff_text(const analysis::Changes& changes, Sources& sources, std::ostream& out) {
  std::vector<std::string> counts;
  for (const ChangeKind kind : all_kinds()) {
    if (const std::size_t count = changes.count(kind); count > 0) {
      counts.push_back(fmt::format("{} {}", grouped(count), name_of(kind)));
    }
  }
  out << counted(changes.loops.size(), "loop")
      << fmt::format("{}{}\n", counts.empty() ? "" : ": ", fmt::join(counts, ", "));
  for (const std::string& gap : changes.gaps()) out << gap_in_words(gap) << '\n';

  Table table("<<<<<<", {"CHANGE", "FUNCTION", "WAS AT", "WAS", "IS AT", "IS"});
  for (const Change& change : changes.loops) {
    if (change.kind == ChangeKind::unchanged) continue;
    Table::Row row{std::string(name_of(change.kind)), ""};
    const auto add_side = [&](const Verdicts& verdicts, std::optional<LoopId> id) {
      if (!id) return row.resize(row.size() + 2);
      const analysis::Verdict verdict = verdicts[*id].verdict;
      row[1] = shortened(function_in_words(function_of(verdicts, *id)), 24);
      row.push_back(file_and_line(verdicts.run().program().loop(*id).position));
      row.push_back(painted(out, colour_of(verdict), name_of(verdict)));
    };
    add_side(changes.before, change.before);
    add_side(changes.after, change.after);
    table.add(row);
  }
  if (changes.count(ChangeKind::unchanged) < changes.loops.size()) table.write(out << '\n');

  LoopText text(changes.after, sources, out);
  for (const Change& change : changes.loops) {
    if (fails(change) && change.after) text.write_advice(*change.after);
  }
}

void write_diff_json(const analysis::Changes& changes, std::ostream& out) {
  Json totals = Json::object();
  for (const ChangeKind kind : all_kinds()) totals.set(name_of(kind), changes.count(kind));
  JsonDocument document(out);
  document.set("passed", changes.passes());
  document.set("gaps", Json::array(changes.gaps()));
  document.set("totals", totals);
  document.start_list("loops");
  for (const Change& change : changes.loops) {
    document.push(Json::object()
                      .set("change", name_of(change.kind))
                      .set("old", side_json(changes.before, change.before))
                      .set("new", side_json(changes.after, change.after)));
  }
  document.finish();
}

std::vector<Remark> remarks_on(const analysis::Changes& changes) {
  std::vector<Remark> remarks;
  for (const Change& change : changes.loops) {
    if (!fails(change) || !change.before) continue;
    if (!change.after) {
      remarks.push_back({&lost_sight,
                         {changes.before.run().program().loop(*change.before).position,
                          "the loop was parallel, and its function is no longer instrumented"}});
      continue;
    }
    Remark& remark = remarks.emplace_back(remark_on(changes.after, *change.after));
    remark.rule = change.kind == ChangeKind::regressed ? &regression : &lost_sight;
    remark.note.text += changes.before[*change.before].verdict == analysis::Verdict::parallel
                            ? "; it was parallel"
                            : "; the old profile is partial, so it may have been parallel";
  }
  if (const auto place = place_for_run(changes.after.run().program())) {
    for (const std::string& gap : changes.gaps()) {
      remarks.push_back({&partial_run, {*place, gap_in_words(gap)}});
    }
  }
  return remarks;
}

}  // namespace tbda::report
