// Forms whose half-finished entries outlive live updates and changes of tab.

import { chip, group, once, toggled } from "./controls.js";
import { h } from "./dom.js";
import { update } from "./state.js";

const entries = new Map();

/**
 * form("opponent", (f) => [f.text("name", "Name"), f.submit("Add")], (values) => act(…))
 *
 * `values` holds just the fields that were drawn, so fields named after a mutation's input can
 * be sent as they are. The form is cleared if `submit` gives a result.
 */
export function form(id, draw, submit) {
  const fields = new Fields(id);
  const onsubmit = once(async () => {
    if (await submit?.(fields.values)) fields.clear();
  });
  return h("form.fields", { key: id, onsubmit }, draw(fields));
}

/** Options for `select` from things that have an id and a name. */
export const byId = (things) => things.map(({ id, name }) => [id, name ?? "Unnamed"]);

class Fields {
  /** What the fields drawn so far hold. A later field can depend on an earlier one. */
  values = {};

  constructor(id) {
    this.id = id;
    this.entered = entries.get(id) ?? {};
  }

  enter(name, value) {
    entries.set(this.id, { ...entries.get(this.id), [name]: value });
    update();
  }

  clear() {
    entries.delete(this.id);
    update();
  }

  /** A blank field is left out of `values`. */
  text(name, label, { initial = "", suggestions, wide, ...props } = {}) {
    const value = this.entered[name] ?? initial;
    this.values[name] = value.trim() || undefined;
    const list = suggestions && `${this.id}-${name}`;
    const oninput = ({ target }) => this.enter(name, target.value);
    return [
      h(
        "label",
        { class: wide && "wide" },
        label,
        h("input", { autocomplete: "off", dir: "auto", value, list, oninput, ...props }),
      ),
      suggestions &&
        h(
          "datalist",
          { id: list },
          suggestions.map((value) => h("option", { value })),
        ),
    ];
  }

  number(name, label, { initial, ...props }) {
    const field = this.text(name, label, { type: "number", initial: `${initial ?? ""}`, ...props });
    this.values[name] &&= Number(this.values[name]);
    return field;
  }

  /** Each option is a name, or [value, label]. */
  select(name, label, options, initial) {
    const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
    const wanted = name in this.entered ? this.entered[name] : initial;
    const chosen = Math.max(
      0,
      pairs.findIndex(([value]) => value === wanted),
    );
    this.values[name] = pairs[chosen]?.[0];
    const onchange = ({ target }) => this.enter(name, pairs[target.value][0]);
    return h(
      "label",
      h("span", label),
      h(
        "select",
        { value: `${chosen}`, onchange, "aria-label": label },
        pairs.map(([, text], index) => h("option", { value: `${index}` }, text)),
      ),
    );
  }

  check(name, label) {
    const checked = (this.values[name] = this.entered[name] ?? false);
    const onchange = ({ target }) => this.enter(name, target.checked);
    return h("label.check.wide", h("input", { type: "checkbox", checked, onchange }), label);
  }

  /** Chips for [value, label] options. The value lists the latest `most` picked, in order. */
  picks(name, label, options, { most = Infinity, initial = [] } = {}) {
    const offered = (value) => options.some(([option]) => option === value);
    const picked = (this.values[name] = (this.entered[name] ?? initial).filter(offered));
    const pick = (value) => this.enter(name, toggled(picked, value).slice(-most));
    return group(
      label,
      options.map(([value, text]) =>
        chip(text, picked.includes(value), () => pick(value), { key: value }),
      ),
    );
  }

  submit(label, ...besides) {
    return h("div.row", h("button.primary", label), besides);
  }
}
