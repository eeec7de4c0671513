// What `tbda check` says of the directives that the program has.
"use strict";

const directiveStatuses = ["wrong", "not-checked", "observed", "proved", "not-run"];

function faultNote({ problem, source, sink, remedy }) {
  const end = (place) => html("li", {}, lineLink(place), ": ", place.text);
  return html("div", {}, prose(problem), html("ul", {}, end(source), end(sink)), prose(remedy));
}

/** The worst first. */
function directiveTable(directives) {
  const rank = ({ status }) => directiveStatuses.indexOf(status);
  const row = (directive) => [
    lineLink(directive),
    code(directive.name),
    directive.status === "wrong" ? html("strong", {}, "wrong") : directive.status,
    [
      directive.reason && prose(directive.reason),
      directive.faults.map(faultNote),
      directive.needless.map((text) => html("div", { class: "faint" }, prose(text))),
    ],
  ];
  const rows = [...directives].sort((a, b) => rank(a) - rank(b)).map(row);
  return shortTable(12, ["Place", "Directive", "Status", "Finding"], rows, { class: "directives" });
}
