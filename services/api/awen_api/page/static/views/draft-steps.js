// A form for each step of creation. The legal options come from the service, so no rules are here.

import { primary, quiet, row, warning } from "../controls.js";
import { h } from "../dom.js";
import { byId, form } from "../forms.js";
import { act } from "../session.js";
import { state } from "../state.js";
import { entryCard, entryNamed } from "./catalog.js";
import { drawingMap, regionField, siteField, startingSite } from "./map-making.js";

/** A step that picks `count` of the options, reading about each, and sends them as `field`. */
function choosing(mutation, field, { count = 1, more } = {}) {
  return (draft, { prompt, options }) =>
    form(
      `${draft.id}-${prompt}`,
      (f) => {
        const chips = f.picks(
          "picked",
          "Options",
          options.map((o) => [o, o]),
          { most: count },
        );
        const { picked } = f.values;
        return [
          h("div.options.wide", chips),
          picked.map(entryNamed).filter(Boolean).map(entryCard),
          picked.length === count
            ? [more?.(f, draft), f.submit(`Choose ${picked.join(", then ")}`)]
            : quiet(
                `Tap to read about each. Pick ${count - picked.length}${picked.length ? " more" : ""}.`,
              ),
        ];
      },
      ({ picked, ...rest }) =>
        act(mutation, { draft: draft.id, [field]: count === 1 ? picked[0] : picked, ...rest }),
    );
}

function mixedAncestry(f, { kithsInPlay }) {
  const others = kithsInPlay.filter((kith) => !f.values.picked.includes(kith));
  return others.length > 0 && f.select("mixedWith", "Mixed ancestry", [[null, "None"], ...others]);
}

function companions(draft) {
  const { characters, drafts } = state.campaign;
  const party = [...characters.filter(({ traits }) => traits.length), ...drafts];
  return byId(party.filter(({ id }) => id !== draft.id));
}

const sharedExperience = (f, draft) => [
  f.select("sharedWith", "Shared with", [...companions(draft), [null, "Nobody yet"]]),
  f.values.sharedWith && f.text("experience", "What happened?", { wide: true }),
];

function tying(draft, { options }) {
  if (!companions(draft).length) {
    return warning(
      "Nobody else has a character yet. Wait for one, or ask the Guide to waive this.",
    );
  }
  return form(
    `tie-${draft.id}`,
    (f) => [
      f.select("trait", "Trait", options),
      f.select("otherCharacter", "Shared with", companions(draft)),
      f.text("note", "What happened?", { wide: true }),
      f.submit("Make the tie"),
    ],
    (values) => act("createTie", { character: draft.id, relation: "SHARED_PAST", ...values }),
  );
}

const placingCulture = (draft, { options }) =>
  form(
    `culture-${draft.id}`,
    (f) => {
      const where = [f.select("culture", "Culture", options), regionField(f)];
      const region = state.campaign.regions.find(({ id }) => id === f.values.region);
      const suggestions = entryNamed(f.values.culture)?.terrains ?? [];
      return [
        where,
        !region.name && f.text("regionName", "Name the region", { required: true }),
        !region.terrain && f.text("terrain", "Its terrain", { required: true, suggestions }),
        f.text("hub", "Their chief settlement", { required: !region.cultures.length }),
        region.cultures.length > 0 &&
          f.text("relations", "How do they get on with those already there?", { wide: true }),
        f.submit("Place the culture"),
      ];
    },
    (values) => act("placeCulture", values),
  );

const placingHub = (draft, { options }) =>
  form(
    `hub-${draft.id}`,
    (f) => [
      f.select("praxis", "Praxis", options),
      regionField(f),
      siteField(f),
      f.text("name", "Name the site"),
      f.submit("Mark the hub"),
    ],
    (values) => act("placePraxisHub", values),
  );

const naming = (draft, { options }) =>
  form(
    `name-${draft.id}`,
    (f) => [
      f.text("name", "Name", { required: true, suggestions: options }),
      options.length > 0 && quiet(`Names among your kith: ${options.slice(0, 8).join(", ")}.`),
      f.submit("Take this name"),
    ],
    (values) => act("updateDraft", { draft: draft.id, ...values }),
  );

export const STEPS = {
  DRAW_MAP: drawingMap,
  SET_STARTING_SITE: startingSite,
  CHOOSE_KITH: choosing("chooseKith", "kith", { more: mixedAncestry }),
  CHOOSE_ANCESTRAL_CULTURE: choosing("chooseAncestralCulture", "culture"),
  CHOOSE_HOME_CULTURE: choosing("chooseHomeCulture", "culture"),
  CHOOSE_AFFINITIES: choosing("chooseAffinities", "affinities", { count: 2 }),
  CHOOSE_PRAXIS: choosing("choosePraxis", "praxis"),
  CHOOSE_CAREER: choosing("chooseCareer", "vocations", { count: 3 }),
  ADD_FURTHER_TRAIT: choosing("addFurtherTrait", "trait", { more: sharedExperience }),
  PLACE_CULTURE: placingCulture,
  PLACE_PRAXIS_HUB: placingHub,
  CREATE_TIE: tying,
  UPDATE_DRAFT: naming,
  FINISH_DRAFT: ({ id }) => row(primary("Finish", () => act("finishDraft", { draft: id }))),
};
