// The view of the whole run.
"use strict";

function planTable() {
  const row = ({ loop: id, needs }) => {
    const loop = loopsById.get(id);
    return [
      loop.step && String(loop.step.number),
      loop.step && loop.step.saving,
      loopLink(loop),
      percent(loop.work),
      [verdictLabel(loop), html("div", {}, prose(needs))],
    ];
  };
  const headings = [
    numeric("Step"),
    numeric(term("saves", "Saves")),
    "Loop",
    numeric(term("work", "Work")),
    "Verdict",
  ];
  return shortTable(12, headings, report.plan.rows.map(row), { class: "plan" });
}

/** Each count sets the tree's filter. */
function verdictTable() {
  const groups = Map.groupBy(report.loops, standing);
  const row = (each) => {
    const loops = groups.get(standing(each));
    const name = each.evidence ?? each.verdict;
    return [
      [verdictLabel(each), html("div", { class: "faint" }, meanings.get(name))],
      link({ filter: "", verdict: name }, grouped(loops.length)),
      shareBar(sum(loops.map((loop) => loop.own_work)), each.verdict),
    ];
  };
  const rows = standings.filter((each) => groups.has(standing(each))).map(row);
  return table(["Verdict", numeric("Loops"), numeric(term("work", "Own work"))], rows, {
    class: "verdicts",
  });
}

function summaryNotices() {
  const problems = report.files.filter((file) => file.problem !== null && !file.system);
  const analysed = report.loops.filter((loop) => loop.analysed).length;
  return [
    report.gaps.map((gap) => notice(`The profile is partial: ${gap}`)),
    problems.slice(0, 3).map((file) => notice(file.problem)),
    problems.length > 3 &&
      notice(`The source of ${counted(problems.length - 3, "more file")} is not shown.`),
    report.loops.some((loop) => !loop.analysed && loop.work > 0) &&
      notice(
        `Only the ${grouped(analysed)} loops with the most work have proofs and static edges here, and only they count for the plan. `,
        ["For all of them, write the page with ", code("--all"), "."],
      ),
  ];
}

/** A section that gives null is left out. */
const summarySections = [
  () =>
    section(
      "Plan",
      report.plan.sentences.map((text) => html("p", {}, prose(text))),
      planTable(),
    ),
  () => section("Verdicts", verdictTable()),
  () =>
    section("Dependences between iterations that static analysis must assume", staticEdgeTotals()),
  () => section("Limit of the whole program's speedup", speedupLimit(report.speedup)),
];

function summaryView() {
  const heading = [html("h1", {}, report.name), note(counted(report.loops.length, "loop"))];
  return [heading, summaryNotices(), summarySections.map((make) => make())];
}
