// The list of loops, nested as in the source. It draws a page of rows at a time.
"use strict";

class LoopTree {
  static pageSize = 200;
  static orders = {
    Loop: (a, b) => a.id - b.id,
    Work: (a, b) => b.work - a.work,
    Iterations: (a, b) => b.iterations - a.iterations,
    Verdict: (a, b) => verdicts.indexOf(a.verdict) - verdicts.indexOf(b.verdict),
  };

  #column = "Work";
  #isReversed = false;
  #collapsed = new Set();
  #chosen = null;
  #first = 0;
  #end = LoopTree.pageSize;
  #entries = [];
  #rows = html("div", { class: "rows" });
  #verdict;

  constructor(container) {
    const input = () => this.#rearrange();
    const hint = "Filter by file, function or variable";
    this.search = html("input", { type: "search", placeholder: hint, "aria-label": hint, input });
    this.#verdict = html(
      "select",
      { "aria-label": "Verdict", change: input },
      html("option", { value: "" }, "any verdict"),
      verdicts.map((verdict) => html("option", {}, verdict)),
    );
    container.append(html("div", { class: "filters" }, this.search, this.#verdict), this.#rows);
  }

  /** Null for none. */
  choose(id) {
    this.#chosen = id;
    for (let at = loopsById.get(id); at; at = loopsById.get(at.parent)) {
      this.#collapsed.delete(at.parent);
    }
    const hadFocus = this.#rows.contains(document.activeElement);
    this.#entries = this.#arrange();
    const position = Math.max(0, this.#position());
    if (position < this.#first || position >= this.#end) this.#startAt(position - LoopTree.pageSize / 2);
    this.#draw();
    const row = this.#rows.querySelector("[aria-selected=true]");
    row?.scrollIntoView({ block: "nearest" });
    if (hadFocus) row?.focus();
  }

  /** Opens the loop that many rows below the chosen one. */
  step(rows) {
    const entry = this.#entries[this.#position() + rows];
    if (entry) go(`#loop=${entry.loop.id}`);
  }

  #position() {
    return this.#entries.findIndex(({ loop }) => loop.id === this.#chosen);
  }

  #matching() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    return report.loops.filter((loop) => {
      if (this.#verdict.value && loop.verdict !== this.#verdict.value) return false;
      if (words.length === 0) return true;
      const place = `${report.files[loop.file].name}:${loop.line}`;
      const text = [place, loop.function, loop.variables.map(([name]) => name)].join().toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }

  /** A loop whose parent is filtered out stands at the top. */
  #arrange() {
    const order = LoopTree.orders[this.#column];
    const loops = this.#matching().sort((a, b) => (this.#isReversed ? order(b, a) : order(a, b)));
    const ids = new Set(loops.map((loop) => loop.id));
    const children = Map.groupBy(loops, (loop) => (ids.has(loop.parent) ? loop.parent : null));
    const below = (id, depth) =>
      (children.get(id) ?? []).flatMap((loop) => {
        const isOpen = children.has(loop.id) ? !this.#collapsed.has(loop.id) : null;
        return [{ loop, depth, isOpen }, ...(isOpen ? below(loop.id, depth + 1) : [])];
      });
    return below(null, 0);
  }

  #startAt(position) {
    this.#first = Math.max(0, position);
    this.#end = this.#first + LoopTree.pageSize;
  }

  #rearrange() {
    this.#entries = this.#arrange();
    this.#startAt(0);
    this.#draw();
  }

  #draw() {
    const shown = this.#entries.slice(this.#first, this.#end);
    const focused = Math.max(0, shown.findIndex(({ loop }) => loop.id === this.#chosen));
    const headings = Object.keys(LoopTree.orders).map((column) => this.#heading(column));
    const growth = 4 * shown.length;
    const button = (hidden, words, grow) => {
      const click = () => {
        grow();
        this.#draw();
      };
      return hidden > 0 && html("button", { class: "more", click }, `${grouped(hidden)} ${words}`);
    };
    const parts = [
      button(this.#first, "before", () => (this.#first = Math.max(0, this.#first - growth))),
      html(
        "table",
        { role: "treegrid", "aria-label": "Loops" },
        html("thead", {}, html("tr", {}, headings)),
        html("tbody", {}, shown.map((entry, at) => this.#row(entry, at === focused))),
      ),
      button(this.#entries.length - this.#end, "more", () => (this.#end += growth)),
      shown.length === 0 && html("p", { class: "more faint" }, "No loop matches."),
    ];
    this.#rows.replaceChildren(...parts.filter(Boolean));
  }

  #heading(column) {
    const isNumber = column === "Work" || column === "Iterations";
    const direction = isNumber === this.#isReversed ? "ascending" : "descending";
    const click = () => {
      this.#isReversed = column === this.#column && !this.#isReversed;
      this.#column = column;
      this.#rearrange();
      this.#rows.querySelector("[aria-sort] button").focus();
    };
    return html(
      "th",
      { class: isNumber ? "number" : null, "aria-sort": column === this.#column ? direction : null },
      html("button", { click }, column),
    );
  }

  #fold(loop, isFolded) {
    this.#collapsed[isFolded ? "add" : "delete"](loop.id);
    go(`#loop=${loop.id}`);
  }

  #row({ loop, depth, isOpen }, takesFocus) {
    const keys = {
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      ArrowLeft: () => this.#fold(loop, true),
      ArrowRight: () => this.#fold(loop, false),
      Enter: () => {
        go(`#loop=${loop.id}`);
        document.querySelector("main").focus();
      },
    };
    const keydown = (event) => {
      if (!(event.key in keys) || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    };
    const click = ({ target }) =>
      target.matches(".twist") ? this.#fold(loop, isOpen) : go(`#loop=${loop.id}`);
    const twist = html("span", { class: "twist", style: `margin-left: ${14 * depth}px` }, "\u00a0");
    return html(
      "tr",
      {
        tabindex: takesFocus ? 0 : -1,
        "aria-level": depth + 1,
        "aria-expanded": isOpen,
        "aria-selected": loop.id === this.#chosen,
        click,
        keydown,
      },
      html("td", { title: report.files[loop.file].name }, twist, where(loop), " ", faint(loop.function)),
      html("td", { class: "number" }, shareBar(loop.work, loop.verdict)),
      html("td", { class: "number" }, grouped(loop.iterations)),
      html("td", {}, verdictLabel(loop)),
    );
  }
}
