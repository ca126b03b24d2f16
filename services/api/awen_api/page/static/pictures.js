// The service's pictures. An <img> or <iframe> cannot send a token, so each is shown from a blob.

import { client } from "./api.js";
import { ask } from "./asking.js";
import { button, quiet, row, warning } from "./controls.js";
import { h } from "./dom.js";
import { state } from "./state.js";

function fetched(slot, path, type, show) {
  const { value, error } = ask(slot, [path, state.campaign?.revision], async (old) => {
    const text = await client(state.token).get(path);
    if (text === old?.text) return old;
    if (old) URL.revokeObjectURL(old.url);
    return { text, url: URL.createObjectURL(new Blob([text], { type })) };
  });
  if (error) return warning(error.message);
  return value ? show(value.url) : quiet("Drawing…");
}

/** An SVG picture. A new one takes the place of the last with the same description. */
export const picture = (alt, path) =>
  fetched(alt, path, "image/svg+xml", (src) => h("img.picture", { src, alt }));

/** A printable page, in a frame that runs no scripts. */
export const printable = (title, path) =>
  fetched(path, path, "text/html;charset=utf-8", (src) =>
    h(
      "div.printable.stack",
      h("iframe", { key: src, src, title, sandbox: "allow-same-origin allow-modals", onload: fit }),
      row(button("Print", print)),
    ),
  );

/** The holder keeps the height, so that nothing jumps when a newer page replaces this one. */
function fit({ target: frame }) {
  const page = frame.contentDocument.documentElement;
  const resize = () => frame.parentElement?.style.setProperty("--height", `${page.offsetHeight}px`);
  new ResizeObserver(() => requestAnimationFrame(resize)).observe(page);
}

const print = (control) => control.closest(".printable").firstChild.contentWindow.print();
