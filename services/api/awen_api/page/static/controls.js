// The small pieces that every view is made of.

import { h } from "./dom.js";

/** A handler that ignores further presses until its work is done. */
export const once = (work) => async (event) => {
  const control = event.currentTarget;
  event.preventDefault();
  if (control.getAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", true);
  try {
    await work(control);
  } finally {
    control.removeAttribute("aria-busy");
  }
};

export const button = (label, press, props = {}) =>
  h("button", { type: "button", onclick: once(press), ...props }, label);

export const primary = (label, press) => button(label, press, { class: "primary" });

export const chip = (label, pressed, press, props = {}) =>
  button(label, press, { class: "chip", "aria-pressed": pressed, ...props });

/** A trait's name, or anything else that can be called, with its rating. */
export const rated = ({ name, rating }) => [h("b.rating", rating), " ", h("span", name)];

export const group = (label, ...children) =>
  h("div.row", { role: "group", "aria-label": label }, children);

export const row = (...children) => h("div.row", children);

export const card = (title, ...children) =>
  h("section.card", { "aria-label": title }, h("h2", title), children);

export const disclosure = (title, ...children) =>
  h("details", h("summary", title), h("div.stack", children));

export const quiet = (...text) => h("p.quiet", text);

export const warning = (...text) => h("p.warning", text);

export const tag = (text) => h("span.tag", text);

/** A list with an item added, or taken out if it was there. */
export const toggled = (list, item) =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
