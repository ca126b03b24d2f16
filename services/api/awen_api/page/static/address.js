// Where the token and the open view are kept, so that reloading the page loses neither.
// A token or an invitation arrives in the fragment, which browsers never send. A token moves to
// this tab's storage, and stays in the fragment only where storage is blocked.

const KEY = "awen-token";

const linkWith = (fragment) => new URL(`#${fragment}`, location.href.split(/[?#]/)[0]).href;

export const joinLink = (token) => linkWith(`token=${token}`);

/** The `token` or the `invite` in what someone has typed: either one, or a link that holds it. */
export function entryIn(text) {
  const [, name, value] = text.match(/(token|invite)=([^&\s]*)/) ?? [];
  if (name) return { [name]: new URLSearchParams(`${name}=${value}`).get(name) };
  return text.startsWith("awen_") ? { token: text } : { invite: text };
}

/** Anything else could not be sent in a header. */
export const couldBeToken = (text) => /^[ -~]+$/.test(text);

export function recall() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [invite, view] = [fragment.get("invite"), fragment.get("view")];
  return { token: fragment.get("token") ?? stored(), invite, view };
}

export function remember({ token, view }) {
  const fields = Object.entries({ token: store(token) ? null : token, view });
  const fragment = String(new URLSearchParams(fields.filter(([, value]) => value)));
  if (fragment === location.hash.slice(1)) return;
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname + location.search);
}

function stored() {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function store(token) {
  try {
    if (token) sessionStorage.setItem(KEY, token);
    else sessionStorage.removeItem(KEY);
    return true;
  } catch {
    return false;
  }
}
