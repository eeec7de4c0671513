// The list of loops, nested as in the source. It draws a page of rows at a time.
"use strict";

class LoopTree {
  static pageSize = 200;
  static #ranks = new Map(standings.map((each, rank) => [standing(each), rank]));
  /** The address has the key of an order, behind a minus if it descends. */
  static orders = {
    loop: { heading: "Loop", first: "loop", value: (loop) => loop.id },
    work: { heading: "Work", first: "-work", value: (loop) => loop.work },
    iterations: { heading: "Iterations", first: "-iterations", value: (loop) => loop.iterations },
    verdict: {
      heading: "Verdict",
      first: "verdict",
      value: (loop) => LoopTree.#ranks.get(standing(loop)),
    },
  };

  #collapsed = new Set();
  #chosen = null;
  #first = 0;
  #end = LoopTree.pageSize;
  #entries = [];
  #arrangedBy = null;
  #rows = html("div", { class: "rows" });
  #leave;

  /** `leave` takes the focus to the open view. */
  constructor(container, leave) {
    this.#leave = leave;
    this.filter = new FilterBar(container, leave);
    container.append(this.#rows);
    address.addEventListener("settings", () => {
      if (this.#arrangedBy === this.#settings()) return;
      this.#arrange();
      this.#startAt(0);
      this.#draw();
      this.#rows.scrollTop = 0;
    });
  }

  /** Null for none. */
  choose(id) {
    this.#chosen = id;
    for (let at = loopsById.get(id); at; at = loopsById.get(at.parent)) {
      this.#collapsed.delete(at.parent);
    }
    const hadFocus = this.#rows.contains(document.activeElement);
    this.#arrange();
    const position = Math.max(0, this.#position());
    if (position < this.#first || position >= this.#end)
      this.#startAt(position - LoopTree.pageSize / 2);
    this.#draw();
    const row = this.#rows.querySelector("[aria-selected=true]");
    row?.scrollIntoView({ block: "nearest" });
    if (hadFocus) row?.focus();
  }

  /** Opens the loop that many rows below the one with that id. */
  step(rows, from = this.#chosen) {
    const entry = this.#entries[this.#position(from) + rows];
    if (entry) address.go({ loop: entry.loop.id });
  }

  /** A loop that is folded away stands for the row that holds it. -1 if there is none. */
  #position(id = this.#chosen) {
    const position = this.#entries.findIndex(({ loop }) => loop.id === id);
    return position < 0 && loopsById.has(id) ? this.#position(loopsById.get(id).parent) : position;
  }

  #settings() {
    return JSON.stringify([...Address.filters, "sort"].map((key) => address.get(key)));
  }

  #order() {
    const isValid = Object.hasOwn(LoopTree.orders, address.get("sort").replace(/^-/, ""));
    const sort = isValid ? address.get("sort") : "-work";
    return { key: sort.replace(/^-/, ""), descends: sort.startsWith("-") };
  }

  /** A loop whose parent is filtered out stands at the top. */
  #arrange() {
    const { key, descends } = this.#order();
    const { value } = LoopTree.orders[key];
    const loops = report.loops
      .filter(filterTest())
      .sort((a, b) => (value(a) - value(b)) * (descends ? -1 : 1));
    const ids = new Set(loops.map((loop) => loop.id));
    const children = Map.groupBy(loops, (loop) => (ids.has(loop.parent) ? loop.parent : null));
    const below = (id, depth) =>
      (children.get(id) ?? []).flatMap((loop) => {
        const isOpen = children.has(loop.id) ? !this.#collapsed.has(loop.id) : null;
        return [{ loop, depth, isOpen }, ...(isOpen ? below(loop.id, depth + 1) : [])];
      });
    this.#entries = below(null, 0);
    this.#arrangedBy = this.#settings();
    this.filter.show(loops.length, this.#chosen !== null && !ids.has(this.#chosen));
  }

  #startAt(position) {
    this.#first = Math.max(0, position);
    this.#end = this.#first + LoopTree.pageSize;
  }

  #draw() {
    const shown = this.#entries.slice(this.#first, this.#end);
    const focused = Math.max(
      0,
      shown.findIndex(({ loop }) => loop.id === this.#chosen),
    );
    const headings = [
      this.#heading("loop"),
      this.#heading("work", "iterations"),
      this.#heading("verdict"),
    ];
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
        html(
          "tbody",
          {},
          shown.map((entry, at) => this.#row(entry, at === focused)),
        ),
      ),
      button(this.#entries.length - this.#end, "more", () => (this.#end += growth)),
      shown.length === 0 && html("p", { class: "more faint" }, "No loop matches."),
    ];
    this.#rows.replaceChildren(...parts.filter(Boolean));
  }

  /** A column has a value on each of a row's two lines, and so may have two orders. */
  #heading(...keys) {
    const order = this.#order();
    const button = (key) => {
      const { heading, first } = LoopTree.orders[key];
      const isCurrent = key === order.key;
      const click = () => {
        const reversed = order.descends ? key : `-${key}`;
        address.set({ sort: isCurrent ? reversed : first });
        this.#rows.querySelector("th [aria-pressed=true]").focus();
      };
      return html("button", { click, "aria-pressed": isCurrent }, heading);
    };
    const direction = order.descends ? "descending" : "ascending";
    return html(
      "th",
      { "aria-sort": keys.includes(order.key) ? direction : null },
      keys.map(button),
    );
  }

  /** The view stays as it is. */
  #fold(loop, isFolded) {
    this.#collapsed[isFolded ? "add" : "delete"](loop.id);
    this.#arrange();
    this.#draw();
    this.#rows.querySelectorAll("tbody tr")[this.#position(loop.id) - this.#first].focus();
  }

  #row({ loop, depth, isOpen }, takesFocus) {
    const open = () => address.go({ loop: loop.id });
    const keys = {
      ArrowDown: () => this.step(1, loop.id),
      ArrowUp: () => this.step(-1, loop.id),
      ArrowLeft: () => this.#fold(loop, true),
      ArrowRight: () => this.#fold(loop, false),
      Enter: () => {
        open();
        this.#leave();
      },
    };
    const keydown = (event) => {
      if (!(event.key in keys) || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    };
    const click = ({ target }) =>
      isOpen !== null && target.matches(".twist") ? this.#fold(loop, isOpen) : open();
    const line = (tone, ...content) => html("div", { class: tone }, content);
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
      html(
        "td",
        {
          title: `${report.files[loop.file].name}:${loop.line} in ${loop.function}`,
          style: `--depth: ${Math.min(depth, 5)}`,
        },
        html("span", { class: "twist" }),
        // Only the name gives way, since the line is what tells a file's loops apart.
        line("place", html("span", {}, fileName(loop)), html("span", {}, `:${loop.line}`)),
        line("faint", `#${loop.id} ${loop.function}`),
      ),
      html(
        "td",
        { class: "number" },
        line(null, shareBar(loop.work, loop.verdict)),
        line("faint", compact(loop.iterations)),
      ),
      html("td", {}, verdictLabel(loop)),
    );
  }
}
