// Views as the user left them: scrolled, unfolded, and under a filter that lists their loop.
"use strict";

class Visits {
  /** Older views are drawn afresh, and keep only their position. */
  static mostKept = 20;

  #pane;
  #current = null;
  #byEntry = new Map();
  #byPlace = new Map();
  #kept = [];

  constructor(pane) {
    this.#pane = pane;
    address.addEventListener("advance", () => {
      const { view, filters } = this.#current;
      if (view.loop && !filterTest()(view.loop)) address.leaveWith(filters);
    });
    address.addEventListener("leave", () => this.#leave());
  }

  /** Shows the view of the present address, which `makeView` makes unless this is a return. */
  arrive(makeView) {
    const { entry } = address;
    const place = String(new URLSearchParams(address.place));
    const last = this.#current;
    const isReturn =
      last &&
      [last.place, last.view.wayBack && String(new URLSearchParams(last.view.wayBack))].includes(
        place,
      );
    const earlier = this.#byEntry.get(entry) ?? (isReturn ? this.#byPlace.get(place) : undefined);
    const view = earlier?.view ?? makeView();
    view.element ??= html("div", {}, view.content);
    const filters = Object.fromEntries(Address.filters.map((key) => [key, address.get(key)]));
    this.#current = { entry, place, view, filters };

    this.#pane.replaceChildren(view.element);
    updateLinks();
    this.#pane.scrollTop = earlier?.scrollTop ?? 0;
    const target = earlier ? null : this.#pane.querySelector(".target");
    target?.scrollIntoView({
      block: target.offsetHeight > this.#pane.clientHeight / 2 ? "start" : "center",
    });
    return view;
  }

  #leave() {
    const { entry, place, view } = this.#current;
    const visit = { view, scrollTop: this.#pane.scrollTop };
    this.#byEntry.set(entry, visit);
    this.#byPlace.set(place, visit);
    if (this.#kept.push(visit) > Visits.mostKept) this.#kept.shift().view = null;
  }
}
