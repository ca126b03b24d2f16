// Describing the page, and bringing the document into line with a description.
// Elements are kept and amended, so focus, selection and scrolling outlive every update.
// Strings only ever become text nodes, and each runs in its own direction.

import { isolated, isolatedPlainly } from "./direction.js";

/** Describe an element: h("p.quiet", {title: "…"}, "Text", maybe && h("b", "more")). */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const props = children[0]?.constructor === Object ? children.shift() : {};
  const className = [...classes, props.class].filter(Boolean).join(" ");
  const content = tag === "option" ? children.map(isolatedPlainly) : children.map(directed);
  return new Description(tag, { ...props, class: className || null }, content);
}

const directed = (child) =>
  Array.isArray(child)
    ? child.map(directed)
    : isolated(child, (parts) => new Description("bdi", {}, parts));

class Description {
  constructor(tag, props, children) {
    Object.assign(this, { tag, props, children });
  }
}

/** If the focused control goes, focus moves to what held it, so that Tab carries on from there. */
export function render(root, children) {
  const focused = [];
  for (let at = document.activeElement; root.contains(at); at = at.parentElement) focused.push(at);
  amendChildren(root, children);
  const heir = focused.find((element) => element.isConnected);
  if (heir && heir !== focused[0]) {
    heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }
}

const drawn = new WeakMap();

/** A child is known by its `key` or else by its position, in which null and false still count. */
function* identified(children, path = "") {
  for (const [position, child] of children.entries()) {
    const id = `${path}/${child?.props?.key ?? position}`;
    if (Array.isArray(child)) yield* identified(child, id);
    else if (child || child === 0) yield [`${id}:${child.tag}`, child];
  }
}

function amendChildren(parent, children) {
  const wanted = new Map(identified(children));
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    if (wanted.has(drawn.get(node).id)) kept.set(drawn.get(node).id, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [id, child] of wanted) {
    const node = kept.get(id) ?? (child.tag ? document.createElement(child.tag) : new Text());
    if (child.tag) amend(node, child);
    else if (node.data !== String(child)) node.data = child;
    drawn.set(node, { id, props: child.props });
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function amend(element, { props, children }) {
  amendChildren(element, children);
  const before = drawn.get(element)?.props ?? {};
  for (const name of Object.keys({ ...before, ...props })) {
    const changed = props[name] !== before[name] || (name === "value" && element.matches("select"));
    if (changed && name !== "key") set(element, name, props[name]);
  }
}

function set(element, name, value) {
  const isFlag = typeof value === "boolean" && !name.startsWith("aria-");
  if (name.startsWith("on") || name === "checked" || name === "value") {
    if (element[name] !== value) element[name] = value;
  } else if (name.startsWith("--")) element.style.setProperty(name, value);
  else if (isFlag) element.toggleAttribute(name, value);
  else if (value == null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}
