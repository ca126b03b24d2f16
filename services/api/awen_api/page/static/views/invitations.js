// Letting others in: the Guide's invitations, and anyone's other devices.

import { joinLink } from "../address.js";
import { query } from "../api.js";
import { ask } from "../asking.js";
import { button, card, quiet, row } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { act } from "../session.js";
import { state, update } from "../state.js";
import { spoken } from "../words.js";

// A problem has a `code` too, of another type, so GraphQL needs an alias for one of them.
const INVITATION = "... on Invitation { id invite: code link qr }";
const PENDING = "invitations { id name role device expiresAt }";

/** The service keeps only hashes, so a code or a link can be shown only by the page that made it. */
const made = new Map();
let changes = 0;
let timer;

async function change(...mutation) {
  const result = await act(...mutation);
  const picture =
    result?.qr && URL.createObjectURL(new Blob([result.qr], { type: "image/svg+xml" }));
  if (result) made.set(result.id, { ...result, picture });
  changes++;
  update();
  return result;
}

/** Using a code does not always change the campaign, so while one is pending this asks again. */
function listed(document) {
  const load = async () => {
    const lists = await query(state.token, document);
    clearTimeout(timer);
    if (lists.invitations.length) timer = setTimeout(() => (changes++, update()), 3_000);
    return lists;
  };
  return ask(document, [changes, state.campaign.revision], load).value ?? {};
}

export function invitations() {
  const { tokens = [], invitations = [] } = listed(`{ tokens { id name role device } ${PENDING} }`);
  const seats = [
    [null, "A new player"],
    ["SPECTATOR", "A spectator"],
    ...state.campaign.players.map(({ id, name }) => [id, `${name}'s seat`]),
  ];
  return card(
    "Invitations",
    form(
      "invite",
      (f) => [
        f.text("name", "Their name", { required: true }),
        f.select("seat", "Joining as", seats),
        f.check("lasting", "A link that keeps working, in place of a one-time code"),
        f.submit("Invite them"),
      ],
      invite,
    ),
    list(
      invitations.filter(({ device }) => !device).map((each) => pending(each.name, each)),
      tokens.filter(({ role }) => role !== "GUIDE").map(guest),
    ),
  );
}

function invite({ name, seat, lasting }) {
  const input =
    seat === "SPECTATOR" ? { name, role: seat } : { name, role: "PLAYER", player: seat };
  if (lasting) return change("issueToken", input, "... on IssuedToken { id secret }");
  return change("createInvitation", input, INVITATION);
}

function guest({ id, name, role, device }) {
  const { secret } = made.get(id) ?? {};
  return item(
    { id, name, note: device ?? spoken(role) },
    revoke(`${name}'s ${device ?? "link"}`, "revokeToken", id),
    secret && [
      link(`${name}'s link`, joinLink(secret)),
      quiet("Send it now. It cannot be shown again."),
    ],
  );
}

export function devicesView() {
  const { devices = [], invitations = [] } = listed(`{ devices { id device current } ${PENDING} }`);
  const { me } = state; // The Guide is told of everyone's.
  const own = invitations.filter(
    (each) => each.device && each.name === me.name && each.role === me.role,
  );
  return h(
    "div.halves",
    card(
      "Your devices",
      form(
        "device",
        (f) => [f.text("device", "What to call it", { wide: true }), f.submit("Add a device")],
        (input) => change("addDevice", input, INVITATION),
      ),
      list(
        own.map((each) => pending(each.device, each)),
        devices.map(ownDevice),
      ),
    ),
    ownLink("Your link"),
  );
}

function ownDevice({ id, device, current }) {
  const name = device ?? "Your first device";
  return item(
    { id, name, note: current && "this one" },
    !current && revoke(name, "revokeDevice", id),
  );
}

export const ownLink = (label) =>
  card(
    "Your own link",
    quiet("Keep it safe and to yourself. It is your way back in once this tab is closed."),
    link(label, joinLink(state.token), "password"),
  );

function pending(name, { id, expiresAt }) {
  const { invite: code, link: address, picture } = made.get(id) ?? {};
  const until = new Date(expiresAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return item(
    { id, name, note: "invited" },
    revoke(`the invitation for ${name}`, "revokeInvitation", id),
    code && [
      h("div.invitation", h("img", { src: picture, alt: `QR code for ${name}` }), h("code", code)),
      link(`Invitation for ${name}`, address),
    ],
    quiet(`It works once, until ${until}.`, code && " It cannot be shown again."),
  );
}

const list = (...groups) => groups.flat().length > 0 && h("ul.list", groups.flat());

const item = ({ id, name, note }, control, ...more) =>
  h("li", { key: id }, row(h("b", name), h("small", note), control), more);

const revoke = (what, mutation, id) =>
  button("Revoke", () => change(mutation, { id }), {
    class: "plain end",
    "aria-label": `Revoke ${what}`,
  });

const link = (label, address, type = "text") =>
  h(
    "div.link",
    h("input", { type, readonly: true, value: address, "aria-label": label }),
    button("Copy", (control) => copy(address, control.previousSibling)),
  );

/** Frames and plain HTTP have no clipboard, so there the link is selected for the user to copy. */
async function copy(text, field) {
  try {
    await navigator.clipboard.writeText(text);
    update({ notice: { text: "The link is copied." } });
  } catch {
    field.type = "text";
    field.select();
    update({ notice: { text: "The link is selected. Copy it from there." } });
  }
}
