// The page's terms. Each use of one links to its meaning.
"use strict";

const glossary = {
  Verdicts: {
    parallel:
      "No iteration depended on another, apart from variables that a thread can copy or reduce.",
    speculative: "Iterations depended on each other, but only rarely.",
    sequential: "Iterations often depended on each other.",
    unknown: "The run showed no conflict, but it could have missed one.",
    "not-run": "The run never came there.",
  },
  "Evidence for a parallel loop": {
    proved:
      "Static analysis shows that the directive, with any changes that it asks for, is right for every input.",
    guarded:
      "The directive, with any changes that it asks for, is right for every input: it tests at run time what the proof had to assume, and otherwise the loop runs serially.",
    observed:
      "Only the profiled input speaks for it. Another input can make iterations conflict, and the parallel loop would then give wrong results.",
    sampled: "Like observed, but the run watched only some of the iterations.",
    untried:
      "Like observed, but this page has not tried a proof, as the loop holds little of the work.",
  },
  "Dependences and work": {
    flow: "A read gets the value of an earlier write.",
    anti: "A write replaces a value that was read earlier.",
    output: "A write replaces the value of an earlier write.",
    edge: "A dependence between two accesses in the source. A loop carries it if they are in different iterations.",
    pair: "One occurrence of an edge in the run.",
    distance:
      "The number of iterations between the two accesses. In nested loops it has an entry for each loop, the outermost first.",
    conflict:
      "Something that ties iterations together, and that no private copy or reduction removes.",
    work: "A share of the run's accesses, iterations and calls. A loop's work includes its inner loops and callees. Its own work leaves out inner loops.",
    saves: "The share of the serial program's time that a step of the plan is predicted to save.",
  },
  "Ways to run a loop on threads": {
    DOALL:
      "All iterations run at once, as under a plain OpenMP directive. A loop with a conflict stays serial.",
    DOACROSS: "Iterations overlap, and each waits for the values that it needs from earlier ones.",
    speculation:
      "Thread-level speculation (TLS): iterations run at once, and one that read a value too early starts again.",
  },
  "Static against observed": {
    GCC: "What the compiler's own dependence test says: independent, a distance, or unknown.",
    isl: "What exact analysis with the Integer Set Library says for all inputs: a distance such as (1), or that the accesses may depend or may alias.",
    exercised: "The static model predicts the dependence, and the run had it.",
    "may-alias":
      "The dependence needs two pointers or arrays to overlap, and in this run they never did.",
    parameters: "The dependence needs sizes or offsets other than those of this run.",
    guard:
      "A condition that depends on data, such as an if, kept the two accesses apart in this run.",
    "non-affine":
      "A subscript such as a[index[i]] is beyond static analysis, and in this run the addresses never met.",
    refuted: "GCC assumes a dependence, but isl shows that no input has it.",
    disagrees:
      "The run contradicts the static model. The program broke a promise such as restrict, or TBDA has a fault.",
  },
};
const meanings = new Map(Object.values(glossary).flatMap(Object.entries));

function term(name, content = name) {
  return linkOf(html, { term: name }, { class: "term", title: meanings.get(name) }, content);
}

function definitions(names, marked = null) {
  const entry = (name) =>
    html(
      "div",
      { class: name === marked ? "target" : null },
      html("dt", {}, name),
      html("dd", {}, meanings.get(name)),
    );
  return html("dl", {}, names.map(entry));
}

/** #term=isl, or #term=all */
function glossaryView(place) {
  if (place.term !== "all" && !meanings.has(place.term)) return null;
  const topic = ([title, terms]) => section(title, definitions(Object.keys(terms), place.term));
  return {
    title: "Terms",
    content: [html("h1", {}, "Terms"), Object.entries(glossary).map(topic)],
  };
}
