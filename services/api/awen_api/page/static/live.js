// Hearing of changes over a WebSocket, in the graphql-transport-ws protocol.

import { pause } from "./api.js";

const HEARTBEAT = 10_000;
const LONGEST_WAIT = 5_000;

/**
 * Listen until `signal` aborts, reconnecting whenever the line drops.
 * Each connection opens with an event, so whoever reads the table on `heard` also catches up.
 */
export async function listen(token, { heard, lost, signal }) {
  let failures = 0;
  while (!signal.aborted) {
    await connection(token, signal, () => {
      failures = 0;
      heard();
    });
    if (signal.aborted) return;
    lost();
    await pause(Math.min(250 * 2 ** failures++, LONGEST_WAIT) * (1 + Math.random() / 2));
  }
}

/** One connection. It settles when the socket closes, or falls silent as a sleeping phone's does. */
function connection(token, signal, heard) {
  const address = new URL("graphql", document.baseURI).href.replace(/^http/, "ws");
  const socket = new WebSocket(address, "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  let silent = false;

  return new Promise((settle) => {
    const heartbeat = setInterval(() => {
      if (silent || socket.readyState !== WebSocket.OPEN) return hangUp();
      silent = true;
      send({ type: "ping" });
    }, HEARTBEAT);

    function hangUp() {
      clearInterval(heartbeat);
      signal.removeEventListener("abort", hangUp);
      socket.close();
      settle();
    }

    const payload = { query: "subscription { changes { revision } }" };
    const answers = {
      connection_ack: () => send({ type: "subscribe", id: "changes", payload }),
      next: heard,
      ping: () => send({ type: "pong" }),
      error: hangUp,
      complete: hangUp,
    };
    signal.addEventListener("abort", hangUp);
    socket.onclose = hangUp;
    socket.onopen = () =>
      send({ type: "connection_init", payload: { Authorization: `Bearer ${token}` } });
    socket.onmessage = ({ data }) => {
      silent = false;
      answers[JSON.parse(data).type]?.();
    };
  });
}
