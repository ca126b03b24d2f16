// The scene and who is in it, with the Guide's hold on time, series and opponents.

import { button, card, disclosure, group, quiet, rated, row, tag } from "../controls.js";
import { h } from "../dom.js";
import { byId, form } from "../forms.js";
import { act } from "../session.js";
import { characterOf, mayGuide, playerOf, state, update } from "../state.js";
import { capitalised, listed, spoken } from "../words.js";
import { threatFields } from "./declaring.js";

const SPANS = ["ROUND", "CONFLICT", "SCENE", "DAY", "WEEK"];

export function sceneCard() {
  const { scene, conditions } = state.campaign;
  return card(
    scene.name ?? "The scene",
    quiet(`Day ${scene.day} · Round ${scene.round}`),
    conditions.length > 0 && group("Conditions", conditions.map(condition)),
    scene.dueSeries.map(dueSeries),
    mayGuide() && [
      h("h3.label", "End the"),
      h("div.segments", SPANS.map(endTime)),
      row(button("Undo the last change", undo)),
      disclosure("Set the scene", settingScene()),
      disclosure("Add a condition", addingCondition()),
    ],
  );
}

const endTime = (span) =>
  button(capitalised(spoken(span)), () => act("endTime", { span }), {
    "aria-label": `End the ${spoken(span)}`,
  });

async function undo() {
  const latest = () => ({ revision: state.campaign.revision });
  const undone = await act("undo", latest, "... on Undone { command }");
  const command = undone?.command.replace(/\B[A-Z]/g, " $&");
  if (command) update({ notice: { text: `Undone: ${spoken(command)}.` } });
}

const condition = ({ id, name, rating }) =>
  h(
    "span.chip.held",
    { key: id },
    rated({ name, rating }),
    mayGuide() &&
      button("×", () => act("removeCondition", { id }), {
        class: "plain",
        "aria-label": `Remove ${name}`,
      }),
  );

const dueSeries = ({ character, family }) =>
  h(
    "div.row.warning",
    { key: character + family },
    h("span", `${characterOf(character).name}'s ${family} series is due.`),
    mayGuide() && button("Trigger it", () => act("triggerSeries", { character, family })),
  );

function settingScene() {
  const { scene, characters } = state.campaign;
  return form(
    "scene",
    (f) => [
      f.text("name", "Scene name", { initial: scene.name ?? "", wide: true }),
      quiet("Those present act once a round."),
      f.picks("present", "Present", byId(characters), { initial: scene.present }),
      f.submit("Set the scene"),
    ],
    (values) => act("setScene", values),
  );
}

const addingCondition = () =>
  form(
    "condition",
    (f) => [
      f.text("name", "Condition", { required: true, placeholder: "Sea Fog" }),
      f.number("rating", "Rating", { initial: 3, min: 1, required: true }),
      f.select("lasts", "Lasts", [
        [null, "Until removed"],
        ...SPANS.map((s) => [s, `A ${spoken(s)}`]),
      ]),
      f.check("hostile", "Hostile"),
      f.submit("Add the condition"),
    ],
    (values) => act("setCondition", values),
  );

export function companyCard() {
  const { characters, scene } = state.campaign;
  const absent = ({ id }) => !scene.present.includes(id);
  return card(
    "At the table",
    characters.length
      ? h("ul.list", characters.toSorted((a, b) => absent(a) - absent(b)).map(figure))
      : quiet("Nobody has a character yet."),
    mayGuide() && disclosure("Add an opponent", addingOpponent()),
  );
}

function figure(character) {
  const { id, name, threat, hidden, outOfPlay, setAside, injuries } = character;
  const { present, acted } = state.campaign.scene;
  return h(
    "li",
    { key: id },
    row(
      button(name, () => update({ view: "characters", sheet: id }), { class: "plain name" }),
      h("small", playerOf(character)?.name),
      threat != null && tag(`Threat ${threat}`),
      hidden && tag("Hidden"),
      outOfPlay
        ? tag("Out of play")
        : present.includes(id) && tag(acted.includes(id) ? "Has acted" : "To act"),
      setAside?.faces.length > 0 && tag(`Offers ${listed(setAside.faces)}`),
    ),
    injuries.map(({ name, ratings }) =>
      h(
        "p.injuries",
        name,
        " ",
        ratings.map((rating) => [h("b.rating", rating), " "]),
      ),
    ),
  );
}

const addingOpponent = () =>
  form(
    "opponent",
    (f) => [
      f.text("name", "Opponent's name", { required: true }),
      threatFields(f),
      f.check("hidden", "Hide them from the table"),
      f.submit("Add the opponent"),
    ],
    (values) => act("createOpponent", values),
  );
