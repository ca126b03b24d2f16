// A yes-or-no roll against a threat in one step, or dice set aside to help an ally.

import { askGraph } from "../asking.js";
import { button, quiet, rated, warning } from "../controls.js";
import { byId, form } from "../forms.js";
import { act } from "../session.js";
import { characterOf } from "../state.js";
import { actors, threatField } from "./declaring.js";
import { inCallingOrder } from "./hand.js";
import { oddsBar } from "./odds.js";

const PROSPECT = `
  query ($roll: PlannedRollInput!, $threat: Int!) {
    plannedOdds(input: {roll: $roll, against: {threat: $threat}}) { win mean }
  }`;

export function quickRoll(done) {
  if (!actors().length) return quiet("You have nobody in play to roll for.");
  const send = async (name, input) => (await act(name, input)) && done();
  return form(
    "quick-roll",
    (f) => {
      const who = f.select("character", "Who rolls", byId(actors()));
      const traits = inCallingOrder(characterOf(f.values.character).traits);
      return [
        who,
        threatField(f),
        f.picks(
          "calls",
          "Traits to call",
          traits.map((trait) => [trait.name, rated(trait)]),
        ),
        prospect(f.values),
        f.submit(
          "Roll",
          button("Set aside to assist", () => send("assist", planned(f.values))),
        ),
      ];
    },
    (values) => send("rollExchange", { ...planned(values), threat: values.threat }),
  );
}

function planned({ character, calls }) {
  const called = characterOf(character).traits.filter(({ name }) => calls.includes(name));
  return { character, calls: inCallingOrder(called).map(({ name }) => name) };
}

function prospect(values) {
  const { name, traits } = characterOf(values.character);
  if (traits.length && !values.calls.length) return quiet("Tap the traits that apply.");
  const question = { roll: planned(values), threat: values.threat };
  const { value, error } = askGraph("prospect", PROSPECT, question);
  if (error) return warning(error.message);
  return value && oddsBar(value.plannedOdds, `${name} wins`);
}
