// The address holds all that a reload or a shared link must keep: the place, as in #loop=3, and
// the settings, as in &filter=force&sort=-work&theme=dark.
"use strict";

/**
 * Its events are "advance", when the present entry of the history can be changed for the last
 * time; "leave" and "arrive", around any move; and "settings", when those may have changed.
 */
class Address extends EventTarget {
  static filters = ["filter", "verdict"];
  /** Unlike the filters, these do not go back with the history. */
  static preferences = ["sort", "theme", "pane"];
  static settings = [...Address.filters, ...Address.preferences];

  #values = Address.#parse(location.hash);
  #entry = Address.#newEntry();

  /** For when all listeners are there. */
  start() {
    addEventListener("popstate", ({ state }) => {
      const values = Address.#parse(location.hash);
      // An address that the user has entered has no state yet, and counts in full.
      const preferences = state ? Address.preferences.map((key) => [key, this.get(key)]) : [];
      this.#announce("leave");
      this.#values = { ...values, ...Object.fromEntries(preferences) };
      this.#entry = state ?? Address.#newEntry();
      this.#arrive("replaceState");
    });
    this.#arrive("replaceState");
  }

  /** Tells apart the visits to one place. */
  get entry() {
    return this.#entry;
  }

  get place() {
    return Address.#placeIn(this.#values);
  }

  /** Empty if there is none. */
  get(key) {
    return this.#values[key] ?? "";
  }

  /** Changes settings, without a step in the history. */
  set(settings) {
    Object.assign(this.#values, settings);
    this.#write("replaceState");
    this.#announce("settings");
  }

  /** A target is a place, and any settings that differ from the present ones. */
  urlOf(target) {
    const settings = Address.settings.map((key) => [key, target[key] ?? this.get(key)]);
    return Address.#format({ ...Address.#placeIn(target), ...Object.fromEntries(settings) });
  }

  /** At once, so that a key that is held down never acts on the view before. */
  go(target) {
    const url = this.urlOf(target);
    const isHere = url === Address.#format(this.#values);
    this.#announce("advance");
    this.#announce("leave");
    this.#values = Address.#parse(url);
    this.#entry = Address.#newEntry();
    this.#arrive(isHere ? "replaceState" : "pushState");
  }

  /** Changes the settings that Back will find here. Only for a listener to "advance". */
  leaveWith(settings) {
    Object.assign(this.#values, settings);
    this.#write("replaceState");
  }

  #arrive(method) {
    this.#write(method);
    this.#announce("settings");
    this.#announce("arrive");
  }

  #announce(type) {
    this.dispatchEvent(new Event(type));
  }

  #write(method) {
    try {
      history[method](this.#entry, "", Address.#format(this.#values));
    } catch (error) {
      // Browsers limit how often the history may change, and a held key can exceed that.
      if (error.name !== "SecurityError") throw error;
    }
  }

  static #newEntry() {
    return String(Math.random());
  }

  static #placeIn(values) {
    const isPlace = ([key]) => !Address.settings.includes(key);
    return Object.fromEntries(Object.entries(values).filter(isPlace));
  }

  static #parse(hash) {
    return Object.fromEntries(new URLSearchParams(hash.slice(1)));
  }

  static #format(values) {
    const given = Object.entries(values).filter(([, value]) => (value ?? "") !== "");
    return `#${new URLSearchParams(given)}`;
  }
}

const address = new Address();

const linkTargets = new WeakMap();

/** `make` is `html` or `svg`. */
function linkOf(make, target, attributes, ...content) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    address.go(target);
  };
  const element = make("a", { href: address.urlOf(target), click, ...attributes }, content);
  linkTargets.set(element, target);
  return element;
}

const link = (target, ...content) => linkOf(html, target, {}, content);
const loopLink = (loop) => link({ loop: loop.id }, where(loop), " ", faint(loop.function));

/** A line remembers the loop that led to it. */
const lineTarget = ({ file, line }) => ({
  file,
  line,
  from: address.get("loop") || address.get("from"),
});
const lineLink = (place) => link(lineTarget(place), where(place));

/** A link that is copied, or opened in a new tab, keeps the settings too. */
function updateLinks() {
  for (const element of document.querySelectorAll("a")) {
    element.setAttribute("href", address.urlOf(linkTargets.get(element)));
  }
}
address.addEventListener("settings", updateLinks);
