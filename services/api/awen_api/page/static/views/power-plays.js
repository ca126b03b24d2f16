// Power plays: having the workers draft some, reading them, and keeping and adopting one.

import { pause, query } from "../api.js";
import { button, card, chip, group, primary, quiet, row } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { printable } from "../pictures.js";
import { act, attempt } from "../session.js";
import { mayGuide, state, update } from "../state.js";

const JOB = `
  query ($id: ID!) {
    job(id: $id) {
      id status error
      drafts {
        title location truth
        factions { name connection resources agenda opposedBy believes }
        strife { instigators target timing deed reaction escalation }
        visitors { who why want know offer }
      }
    }
  }`;

export function powerPlaysView() {
  const drafts = (state.job?.drafts ?? []).map((draft, i) => ({ ...draft, number: i + 1 }));
  const plays = [...drafts, ...state.campaign.powerPlays.toReversed()];
  const keyOf = (play) => play.id ?? `draft-${play.number}`;
  const open = plays.find((play) => keyOf(play) === state.play) ?? plays[0];
  const opener = (play) =>
    chip(
      [titleOf(play), play.number && h("small", " draft")],
      play === open,
      () => update({ play: keyOf(play) }),
      { key: keyOf(play) },
    );
  return [
    mayGuide() && card("Draft a power play", commissioning()),
    group("Power plays", plays.map(opener)),
    open && (open.id ? kept(open) : draft(open)),
  ];
}

const titleOf = ({ title }) => title ?? "Untitled";

const commissioning = () =>
  form(
    "power-play",
    (f) => [
      quiet("An intrigue drawn from the party's own history. Drafts are for your eyes only."),
      f.text("location", "Where", { placeholder: "The starting site" }),
      f.number("factions", "Factions", { min: 3, max: 10, placeholder: "4 to 6" }),
      f.submit("Write three drafts"),
    ],
    commission,
  );

async function commission({ location, factions }) {
  const job = await act("submitPowerPlay", { factions, pins: { location } }, "... on Job { id }");
  if (job) await attempt(async () => update({ job: await finished(job.id), play: null }));
}

async function finished(id) {
  for (;;) {
    const { job } = await query(state.token, JOB, { id });
    if (job.status === "DONE") return job;
    if (!["QUEUED", "RUNNING"].includes(job.status))
      throw new Error(job.error ?? "It was cancelled.");
    await pause(400);
  }
}

function kept(play) {
  const { id } = play;
  async function adopt() {
    const text = "Its factions are now the campaign's. The new ones are hidden from the players.";
    if (await act("adoptPowerPlay", { id })) update({ notice: { text } });
  }
  return h(
    "div.stack",
    { key: id },
    mayGuide() &&
      row(
        primary("Adopt its factions", adopt),
        button("Delete", () => act("deletePowerPlay", { id })),
      ),
    printable(titleOf(play), `/power-plays/${id}/sheet.html`),
  );
}

function draft(play) {
  const { number, location, strife, truth, factions, visitors } = play;
  async function keep() {
    const input = { job: state.job.id, draft: number };
    const stored = await act("keepPowerPlayDraft", input, "... on PowerPlay { id }");
    if (stored) update({ play: stored.id });
  }
  return h(
    "div.stack",
    card(
      titleOf(play),
      h("p.action", `${strife.instigators} against ${strife.target}, at ${location}`),
      facts({
        "Why now": strife.timing,
        "The deed": strife.deed,
        "The reaction": strife.reaction,
        "What follows": strife.escalation,
        "The truth": truth,
      }),
      row(primary("Keep this draft", keep)),
    ),
    h("h2", "Factions"),
    h("div.tiles", factions.map(faction)),
    h("h2", "Visitors"),
    h("div.tiles", visitors.map(visitor)),
  );
}

const faction = ({ name, connection, resources, agenda, opposedBy, believes }) =>
  h(
    "article.card",
    h("h3", name),
    facts({
      Connection: connection,
      Resources: resources,
      Agenda: agenda,
      "Opposed by": opposedBy.join("; "),
      "They believe": believes,
    }),
  );

const visitor = ({ who, why, want, know, offer }) =>
  h(
    "article.card",
    h("p.action", who),
    facts({ Why: why, "They want": want, "They know": know, "They offer": offer }),
  );

const facts = (lines) =>
  h(
    "dl",
    Object.entries(lines).map(([term, text]) => text && [h("dt", term), h("dd", text)]),
  );
