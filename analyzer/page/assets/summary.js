// The view of the whole run.
"use strict";

function loopTable(loops, heading, share) {
  const row = (loop) => [
    loopLink(loop),
    shareBar(share(loop), loop.verdict),
    [verdictLabel(loop), html("div", {}, loop.summary)],
  ];
  return table(["Loop", numeric(term("work", heading)), "Verdict"], loops.map(row), { class: "loops" });
}

function hottestLoops() {
  const loops = report.loops.filter((loop) => loop.own_work > 0).sort((a, b) => b.own_work - a.own_work);
  return loopTable(loops.slice(0, 8), "Own work", (loop) => loop.own_work);
}

function outermostParallelLoops() {
  return loopTable(report.parallel.map((id) => loopsById.get(id)), "Work", (loop) => loop.work);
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
  return table(["Verdict", numeric("Loops"), numeric(term("work", "Own work"))], rows, { class: "verdicts" });
}

function summaryNotices() {
  const problems = report.files.filter((file) => file.problem !== null && !file.system);
  const analysed = report.loops.filter((loop) => loop.analysed).length;
  return [
    report.gaps.map((gap) => notice(`The profile is partial: ${gap}`)),
    problems.slice(0, 3).map((file) => notice(file.problem)),
    problems.length > 3 && notice(`The source of ${counted(problems.length - 3, "more file")} is not shown.`),
    analysed < report.loops.length &&
      notice(
        `Only the ${grouped(analysed)} loops with the most work have proofs, directives and static edges here. `,
        ["For all of them, write the page with ", code("--all"), "."],
      ),
  ];
}

/** A section that gives null is left out. */
const summarySections = [
  () => section("Where the work is", hottestLoops()),
  () => section("Outermost parallel loops", outermostParallelLoops()),
  () => section("Verdicts", verdictTable()),
  () => section("Dependences between iterations that static analysis must assume", staticEdgeTotals()),
  () => section("Limit of the whole program's speedup", speedupLimit(report.speedup)),
];

function summaryView() {
  const heading = [html("h1", {}, report.name), note(counted(report.loops.length, "loop"))];
  return [heading, summaryNotices(), summarySections.map((make) => make())];
}
