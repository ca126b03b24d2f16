// Where the token and the open view are kept, so that reloading the page loses neither.
// A token arrives in the fragment, which browsers never send. It moves to this tab's storage,
// and stays in the fragment only where storage is blocked.

const KEY = "awen-token";

export const joinLink = (token) => new URL(`#token=${token}`, location.href.split(/[?#]/)[0]).href;

/** The token in a pasted join link, or a pasted token itself. */
export const tokenIn = (text) => text.trim().split("token=").at(-1).split("&")[0];

/** Anything else could not be sent in a header. */
export const couldBeToken = (text) => /^[ -~]+$/.test(text);

export function recall() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return { token: fragment.get("token") ?? stored(), view: fragment.get("view") };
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
