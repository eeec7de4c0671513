#include "analyzer/verdicts/directive_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzer/core/storage_names.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/assumptions.h"

namespace tbda::report {
namespace {

/// Lines of the source, by file.
class LineSet {
 public:
  void add(const format::SourceFile& file, std::uint32_t line) { lines_[file.name].insert(line); }

  /// "a.c:3-5, 9 and b.h:12"
  std::string text() const {
    std::vector<std::string> files;
    for (const auto& [file, numbers] : lines_) {
      std::vector<format::Lines> ranges;
      for (const std::uint32_t number : numbers) {
        if (ranges.empty() || ranges.back().last + 1 < number) ranges.push_back({number, number});
        ranges.back().last = number;
      }
      files.push_back(file + ":" + in_words(ranges));
    }
    return listed(files, files.size());
  }

 private:
  std::map<std::string, std::set<std::uint32_t>> lines_;
};

std::string atomics_in_words(const graph::Program& program, const graph::Loop& loop,
                             const openmp::Directive& directive) {
  LineSet lines;
  std::set<std::string> names;
  for (const format::AtomicUpdate& update : directive.atomics) {
    const bool is_own = update.callee == format::none;
    const format::Function& function = program.function(is_own ? loop.function : update.callee);
    lines.add(is_own ? *loop.position.file : function.files[function.location.file],
              update.begin.line);
    if (update.reference < function.references.size())
      names.insert(graph::storage_of(function, function.references[update.reference]));
  }
  names.erase("");
  return fmt::format(
      "Put `{} atomic` before {} update of {} at {}.",
      directive.is_fortran ? "!$omp" : "#pragma omp", directive.atomics.size() > 1 ? "each" : "the",
      names.empty() ? "shared data" : listed({names.begin(), names.end()}), lines.text());
}

std::string places_of(const std::vector<format::AddedLines>& all) {
  LineSet lines;
  for (const format::AddedLines& added : all) lines.add(added.file, added.line);
  return lines.text();
}

}  // namespace

std::vector<std::string> extras_of(const openmp::Directive& directive) {
  std::vector<std::string> extras;
  if (!directive.atomics.empty())
    extras.push_back(counted(directive.atomics.size(), "atomic update"));
  if (!directive.locks.empty()) extras.emplace_back("a critical section");
  if (!directive.waits.empty()) extras.emplace_back("waits");
  if (!directive.remarks.empty() || directive.rewrite != openmp::Rewrite())
    extras.emplace_back("a rewrite");
  if (directive.needs_copy) extras.emplace_back("a serial copy");
  return extras;
}

std::vector<std::string> advise_directive(const analysis::Verdicts& verdicts, graph::LoopId id,
                                          const openmp::Directive& directive) {
  const graph::Program& program = verdicts.run().program();
  std::vector<std::string> advice;
  const auto say = [&](const std::string& sentence) { advice.push_back(printable(sentence)); };
  if (const std::vector<std::string> extras = extras_of(directive); !extras.empty())
    say(fmt::format("The directive alone would be wrong: it also needs {}.", listed(extras, 4)));
  if (!directive.atomics.empty()) say(atomics_in_words(program, program.loop(id), directive));
  if (!directive.locks.empty())
    say(fmt::format("One thread at a time must run the code at {}.", places_of(directive.locks)));
  if (!directive.waits.empty()) {
    say(fmt::format("Start the body with `ordered {}`, and end it with `ordered depend(source)`.",
                    fmt::join(directive.waits, " ")));
  }
  for (const std::string& remark : directive.remarks) say("In the rewrite, " + remark + ".");
  if (directive.needs_copy) say("Keep the plain loop for when this fails: " + test_of(directive));
  if (!verdicts[id].conflicts.empty())
    say("Written in this way, the loop respects the dependences that the run has shown.");
  std::ranges::move(explain_assumptions(directive), std::back_inserter(advice));
  if (directive.rests_on_callers && directive.evidence != openmp::Evidence::observed)
    say("The proof covers the calls that the program has today. A new call needs a new profile.");
  if (directive.evidence == openmp::Evidence::guarded)
    say("Guarded means that it is right for every input: where its test fails, the loop is "
        "serial.");
  say(line_of(directive));
  return advice;
}

bool is_directive_line(std::string_view advice) {
  return advice.starts_with("#pragma ") || advice.starts_with("!$omp ");
}

}  // namespace tbda::report
