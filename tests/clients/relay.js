// An HTTP proxy in front of the real server, which spoils the requests that a test tells it to.
import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { Awen } from "../../services/api/awen_api/page/client/client.js";

/**
 * `faults` is a queue, and each request that `only` matches takes the next. `sent` lists those
 * requests. A fault is given the response, and a function that gets the server's own reply.
 */
export async function relay(test, only = /./) {
  const { hostname, port } = new URL(process.env.AWEN_URL);
  const [faults, sent] = [[], []];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const { method, url: path, headers } = request;
    const matches = only.test(`${path} ${headers.accept} ${body}`);
    if (matches) sent.push({ path, headers, body: `${body}` });
    async function ask() {
      const plain = { ...headers, "accept-encoding": "identity" };
      const onward = send({ hostname, port, method, path, headers: plain }).end(body);
      response.on("close", () => onward.destroy());
      return (await once(onward, "response"))[0].on("error", () => {});
    }
    await ((matches && faults.shift()) || passOn)(response, ask).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => (server.close(), server.closeAllConnections()));
  const url = `http://127.0.0.1:${server.address().port}`;
  const client = (token, settings) => new Awen({ url, token, ...settings });
  return { faults, sent, client, cut: () => server.closeAllConnections() };
}

async function start(response, ask) {
  const reply = await ask();
  response.writeHead(reply.statusCode, reply.headers).flushHeaders();
  return reply;
}

const passOn = async (response, ask) => (await start(response, ask)).pipe(response);

/** The server does the work, and the client hears nothing. */
export async function loseReply(response, ask) {
  await ask();
  response.destroy();
}

export const neverAnswer = async () => {};

export const answer =
  (status, headers = {}, body = "<h1>A proxy's page</h1>") =>
  async (response) =>
    response.writeHead(status, { "Content-Type": "text/html", ...headers }).end(body);

/** Pass on a reply up to the end of some text, and then do something other than the rest. */
export const stopAfter =
  (text, then = (response) => response.socket.end()) =>
  async (response, ask) => {
    const reply = await start(response, ask);
    for await (const chunk of reply) {
      const at = chunk.indexOf(text);
      response.write(at < 0 ? chunk : chunk.subarray(0, at + Buffer.byteLength(text)));
      if (at >= 0) return setImmediate(then, response);
    }
  };

/** Pass on a reply a byte at a time, with Windows' line ends. */
export async function trickle(response, ask) {
  for await (const chunk of await start(response, ask)) {
    for (const byte of Buffer.from(`${chunk}`.replaceAll("\n", "\r\n"))) {
      response.write(Buffer.of(byte));
      await new Promise(setImmediate);
    }
  }
}
