// Opening an exchange, and responding to one.

import { catalog } from "../asking.js";
import { byId, form } from "../forms.js";
import { act } from "../session.js";
import { characterOf, isGuide, isMine, mayDirect, state } from "../state.js";

const MANNERS = [
  [null, "Unsaid"],
  ["UNARMED", "Unarmed"],
  ["ARMED", "With a weapon"],
  ["BOW", "With a bow"],
  ["RANGED", "From afar"],
];

const inPlay = () => state.campaign.characters.filter(({ outOfPlay }) => !outOfPlay);

/** Whom the viewer can act as, their own first. */
export const actors = () =>
  inPlay()
    .filter(mayDirect)
    .sort((a, b) => isMine(b) - isMine(a));

export const declaring = (done) =>
  form(
    "declare",
    (f) => {
      const who = f.select("character", "Who acts", [
        ...byId(actors()),
        ...(isGuide() ? [[null, "A bare threat"]] : []),
      ]);
      const { character } = f.values;
      const others = byId(inPlay().filter(({ id }) => id !== character));
      return [
        f.text("action", "What do you do?", { wide: true, placeholder: "I go for its neck." }),
        who,
        character === null && threatFields(f),
        f.select("target", "Target", [[null, "Nobody"], ...others]),
        stakesFields(f, [
          ["YES_OR_NO", "Succeed"],
          ...(f.values.target ? [["INJURE", "Injure the target"]] : []),
          ...(character && ailments(f.values).length ? [["HEAL", "Heal injuries"]] : []),
        ]),
        f.submit("Declare"),
      ];
    },
    async (values) => {
      const declared = await act("declareExchange", intent(values));
      if (declared) done();
      return declared;
    },
  );

export const responding = ({ id, actor, opposition }) =>
  form(
    `respond-${id}`,
    (f) => [
      !opposition.character &&
        f.select("character", "Opposed by", [
          [null, "A bare threat"],
          ...byId(actors().filter((each) => each.id !== actor.character)),
        ]),
      f.values.character === null && threatFields(f),
      f.text("action", "The response", { wide: true }),
      stakesFields(f, [
        ["YES_OR_NO", "Foil the action"],
        ...(actor.character ? [["INJURE", `Injure ${actor.name}`]] : []),
      ]),
      f.submit("Respond"),
    ],
    (values) => act("respondToExchange", { exchange: id, ...intent(values) }),
  );

export function threatField(f) {
  const named = (count) => catalog()?.threats.find((level) => level.dice === count)?.name;
  const level = (count) => [count, [count, named(count)].filter(Boolean).join(" · ")];
  return f.select("threat", "Threat dice", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(level), 3);
}

export const threatFields = (f) => [
  threatField(f),
  f.check("threatHidden", "Keep its dice secret"),
];

const ailments = ({ target, character }) =>
  characterOf(target ?? character).injuries.filter(({ healable }) => healable);

function stakesFields(f, outcomes) {
  const stakes = f.select("outcome", "On a win", outcomes);
  const { outcome } = f.values;
  const injuries = outcome === "HEAL" ? ailments(f.values) : (catalog()?.injuries ?? []);
  return [
    stakes,
    outcome !== "YES_OR_NO" &&
      f.select(
        "injury",
        "Injury",
        injuries.map(({ name }) => name),
      ),
    outcome === "INJURE" && f.select("manner", "Manner", MANNERS),
  ];
}

const intent = ({ outcome, injury, ...rest }) => ({
  ...rest,
  stakes: { outcome, injury: injury && { name: injury } },
});
