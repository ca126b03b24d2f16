// A character's wealth and gear, and buying more at the chart's prices.

import { catalog } from "../asking.js";
import { button, card, disclosure, quiet, row } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { act } from "../session.js";
import { mayGuide } from "../state.js";
import { capitalised, gearEffect, spoken } from "../words.js";

export function gearCard({ id: character, gear, wealth }) {
  const piece = (each) =>
    h(
      "li",
      { key: each.id },
      row(
        h("b", each.name),
        h("small", `${gearEffect(each)}, ${spoken(each.durability)}`),
        mayGuide() &&
          button("×", () => act("removeGear", { character, gear: each.id }), {
            class: "plain",
            "aria-label": `Remove ${each.name}`,
          }),
      ),
    );
  return card(
    "Gear",
    quiet(`${wealth} wealth`),
    gear.length > 0 && h("ul.list", gear.map(piece)),
    catalog() && disclosure("Buy gear", buying(character, catalog().gearPrices)),
  );
}

const options = (words) => [...new Set(words)].map((word) => [word, capitalised(spoken(word))]);

const buying = (character, chart) =>
  form(
    `gear-${character}`,
    (f) => {
      const effect = f.select("effect", "Effect", options(chart.map((line) => line.effect)));
      const lines = chart.filter((line) => line.effect === f.values.effect);
      const durability = f.select("durability", "Lasts", options(lines.map((l) => l.durability)));
      const { costs } = lines.find((line) => line.durability === f.values.durability);
      const grant = () => act("grantGear", { character, name: "", ...f.values });
      return [
        f.text("name", "What it is", { required: true, wide: true }),
        effect,
        durability,
        f.select(
          "rating",
          "Rating",
          costs.map((cost, i) => [i + 1, `${i + 1}, for ${cost} wealth`]),
        ),
        f.submit("Buy", mayGuide() && button("Grant it free", grant)),
      ];
    },
    (values) => act("buyGear", { character, ...values }),
  );
