// The handle between the tree and the view. The address holds the tree's width, in pixels.
"use strict";

function divider(pane) {
  const [narrowest, leastForView] = [280, 440];
  const widest = () => Math.max(narrowest, innerWidth - leastForView);
  const allowed = (width) => Math.round(Math.min(Math.max(width, narrowest), widest()));
  const resize = (width) => {
    document.body.style.setProperty("--pane", width > 0 ? `${allowed(width)}px` : "");
    handle.ariaValueNow = pane.offsetWidth;
    handle.ariaValueMax = widest();
  };
  const keydown = (event) => {
    const change = { ArrowLeft: -20, ArrowRight: 20 }[event.key];
    if (change && !event.altKey) address.set({ pane: allowed(pane.offsetWidth + change) });
  };
  let grip = 0;
  const pointerdown = (event) => {
    grip = event.clientX - pane.offsetWidth;
    event.preventDefault(); // a drag would select text
    handle.setPointerCapture(event.pointerId);
    handle.focus();
  };
  const handle = html("div", {
    class: "divider",
    role: "separator",
    tabindex: 0,
    title: "Drag to resize, or double-click to reset",
    "aria-label": "Width of the list of loops",
    "aria-orientation": "vertical",
    "aria-valuemin": narrowest,
    keydown,
    pointerdown,
    pointermove: (event) =>
      handle.hasPointerCapture(event.pointerId) && resize(Math.max(1, event.clientX - grip)),
    pointerup: () => address.set({ pane: pane.offsetWidth }),
    dblclick: () => address.set({ pane: "" }),
  });
  const follow = () => resize(Number(address.get("pane")));
  address.addEventListener("settings", follow);
  addEventListener("resize", follow);
  return handle;
}
