// Which loops the tree lists. The address holds the words and the verdict.
"use strict";

/** Such as mesh->force, domain.fx and chunk%tiles(tile)%field%u. */
const memberPaths = /\b\w+(?:(?:\[[^\]]*\]|\([^()]*\))*(?:\.|->|%)[a-z_]\w*)+/gi;

function searchTextOf(loop) {
  const { name, lines } = report.files[loop.file];
  const members =
    lines
      .slice(loop.line - 1, loop.last_line)
      .join("\n")
      .match(memberPaths) ?? [];
  const variables = loop.variables.map(([variable]) => variable);
  return [`${name}:${loop.line}`, loop.function, ...variables, ...loop.storage, ...members]
    .join("\n")
    .toLowerCase();
}

/** "#3" and "loop 3" are a loop's number. A bare "3" may also be its line. */
function wordTest(word) {
  if (/^#\d+$/.test(word)) return (loop) => loop.id === Number(word.slice(1));
  if (/^\d+$/.test(word)) return (loop) => [loop.id, loop.line].includes(Number(word));
  return (loop) => (loop.searchText ??= searchTextOf(loop)).includes(word);
}

/** A test of a loop against the present filter. */
function filterTest() {
  const words = address
    .get("filter")
    .toLowerCase()
    .replace(/\bloop\s+(?=\d)/g, "#")
    .split(/\s+/);
  const tests = words.filter(Boolean).map(wordTest);
  const verdict = address.get("verdict");
  if (verdict) tests.push((loop) => [loop.verdict, loop.evidence].includes(verdict));
  return (loop) => tests.every((test) => test(loop));
}

class FilterBar {
  #words;
  #verdict;
  #status = html("p", { class: "status", role: "status" });

  /** `leave` takes the focus elsewhere. */
  constructor(container, leave) {
    this.#words = html("input", {
      type: "search",
      placeholder: "Name, file or number",
      "aria-label": "Filter by file, function, variable, member, line or loop number",
      input: () => address.set({ filter: this.#words.value }),
    });
    const present = new Set(report.loops.map(standing));
    const option = (each) =>
      html("option", { value: each.evidence ?? each.verdict }, standing(each));
    this.#verdict = html(
      "select",
      { "aria-label": "Verdict", change: () => address.set({ verdict: this.#verdict.value }) },
      html("option", { value: "" }, "any verdict"),
      [{ verdict: "parallel" }, ...standings.filter((each) => present.has(standing(each)))].map(
        option,
      ),
    );
    const keydown = (event) => {
      if (event.key !== "Escape" && !(event.key === "Enter" && event.target === this.#words))
        return;
      event.preventDefault(); // Escape would also empty the field
      leave();
    };
    container.append(
      html("div", { class: "filters", keydown }, this.#words, this.#verdict),
      this.#status,
    );
  }

  focus() {
    this.#words.focus();
    this.#words.select();
  }

  show(matches, hidesOpenLoop) {
    const [words, verdict] = Address.filters.map((key) => address.get(key));
    if (this.#words.value !== words) this.#words.value = words;
    this.#verdict.value = verdict;
    const click = () => {
      address.set({ filter: "", verdict: "" });
      this.focus();
    };
    const count = `${grouped(matches)} of ${counted(report.loops.length, "loop")}`;
    this.#status.hidden = words === "" && verdict === "";
    this.#status.replaceChildren(
      hidesOpenLoop ? `${count}, without the open one` : count,
      html("button", { click }, "Show all"),
    );
  }
}
