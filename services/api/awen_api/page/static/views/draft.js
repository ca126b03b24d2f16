// A character in the making. The service's guidance says what can be done next.

import { askGraph } from "../asking.js";
import { button, card, disclosure, quiet, rated, row } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { act } from "../session.js";
import { mayGuide, state, update } from "../state.js";
import { listed } from "../words.js";
import { STEPS } from "./draft-steps.js";

const DRAFT = `
  query ($id: ID!) {
    draft(id: $id) {
      id name further affinities
      traits { name rating }
      boons { name }
      openQuestions { trait key text }
      guidance { next { step prompt options rule } }
    }
    campaign { creation { kithsInPlay } }
  }`;

const GUIDES_STEPS = ["DRAW_MAP", "SET_STARTING_SITE"];

export function draftView(id) {
  const { value } = askGraph(`draft-${id}`, DRAFT, { id });
  if (!value) return quiet("Opening the draft…");
  const draft = { ...value.draft, ...value.campaign.creation };
  const isOurs = ({ step }) => mayGuide() || !GUIDES_STEPS.includes(step);
  const tasks = draft.guidance.next.filter(isOurs);
  const task = tasks.find(({ prompt }) => prompt === state.task) ?? mostPressing(tasks);
  return h(
    "div.play",
    { key: id },
    h(
      "div.stack",
      task
        ? card(task.prompt, STEPS[task.step](draft, task))
        : card(
            "Waiting for the table",
            quiet("The rest is up to the Guide, who can also waive it."),
          ),
      draft.openQuestions.length > 0 && questions(draft),
    ),
    h("aside.stack", soFar(draft), stillToDo(draft.guidance.next, isOurs, task)),
  );
}

/** A player's own choices come before the table's rules, and optional steps only on request. */
function mostPressing(tasks) {
  const needed = tasks.filter(({ step }) => step !== "PLACE_PRAXIS_HUB");
  return needed.find(({ rule, options }) => !rule || options.length === 1) ?? needed[0];
}

function stillToDo(tasks, isOurs, current) {
  const skipTo = ({ prompt }) => update({ task: prompt });
  const line = (task) =>
    isOurs(task)
      ? button(task.prompt, () => skipTo(task), {
          class: "plain",
          "aria-current": task === current,
        })
      : quiet(task.prompt);
  return card(
    "Still to do",
    h(
      "ul.list.tasks",
      tasks.map((task) => h("li", { key: task.prompt }, line(task))),
    ),
  );
}

function soFar({ id: draft, name, traits, further, affinities, boons }) {
  const line = (trait) =>
    h(
      "li.row",
      { key: trait.name },
      rated(trait),
      further.includes(trait.name) &&
        button("×", () => act("removeFurtherTrait", { draft, trait: trait.name }), {
          class: "plain",
          "aria-label": `Remove ${trait.name}`,
        }),
    );
  const names = traits.map((trait) => trait.name);
  return card(
    name ?? "Unnamed",
    traits.length ? h("ul.traits", traits.map(line)) : quiet("No traits yet."),
    affinities.length > 0 && quiet(`Affinities: ${listed(affinities)}`),
    boons.length > 0 && quiet(`Boons: ${listed(boons.map((boon) => boon.name))}`),
    traits.length > 1 &&
      disclosure(
        "Swap two ratings",
        form(
          `swap-${draft}`,
          (f) => [
            f.select("trait", "Swap", names),
            f.select(
              "other",
              "With",
              names.filter((other) => other !== f.values.trait),
            ),
            f.submit("Swap"),
          ],
          (values) => act("swapTraits", { draft, ...values }),
        ),
      ),
    disclosure(
      "Start again",
      row(button("Discard this draft", () => act("discardDraft", { draft }))),
    ),
  );
}

function questions({ id: character, openQuestions }) {
  const question = ({ trait, key, text }) =>
    form(
      `answer-${character}-${trait}-${key}`,
      (f) => [
        f.text("answer", `${trait}: ${text}`, { required: true, wide: true }),
        f.values.answer && f.submit("Answer"),
      ],
      ({ answer }) => act("answerQuestion", { character, trait, key, answer }),
    );
  return h("div.card", disclosure("Questions about your past", openQuestions.map(question)));
}
