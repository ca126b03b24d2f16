// The JavaScript client of the Awen service, for browsers and Node.js 20 or later.
// It is one file with no imports, since the service serves it as written, at /client.js.

/** @import * as Api from "./types.js" */

const FIRST_WAIT = 250;
const LONGEST_WAIT = 5_000;
const PASSING_STATUSES = [429, 502, 503, 504];
const PASSING_CODES = ["UNREACHABLE", "TIMEOUT", "UNAVAILABLE", "RATE_LIMITED"];
const CHANGES = `changes(since: $since, after: $after, kinds: $kinds) {
  revision more cursor changes { kind id removed data }
}`;
const CHANGES_QUERY = `query ($since: Int!, $after: String, $kinds: [String!]) {
  campaign { ${CHANGES} }
}`;
const CHANGES_SUBSCRIPTION = `subscription ($since: Int, $after: String, $kinds: [String!]) {
  ${CHANGES}
}`;

/** A refusal, or a failure to get an answer. Its message is fit to show to a player. */
export class AwenError extends Error {
  name = "AwenError";

  /**
   * @param {Api.ErrorCode} code
   * @param {string} message
   * @param {Api.ErrorDetails} [details]
   */
  constructor(code, message, { options = [], status, retryAfter, data, cause } = {}) {
    super(message, cause === undefined ? undefined : { cause });
    /** The kind of refusal or failure. */
    this.code = code;
    /** Choices that would be accepted, where they are known. */
    this.options = options;
    /** The HTTP status, if that is what reported it. */
    this.status = status;
    /** The seconds that the server asked for before another try. */
    this.retryAfter = retryAfter;
    /** The `data` of a GraphQL reply, some of which may have succeeded. */
    this.data = data;
    /**
     * The key that a change was sent with. Send it again with this, and it is not made twice.
     * @type {string | undefined}
     */
    this.idempotencyKey = undefined;
  }
}

/** One token's way to one server. */
export class Awen {
  #settings;
  #url;
  #headers;
  /** @type {string | null | undefined} */
  #campaign;

  /** @param {Api.Settings} settings */
  constructor(settings) {
    const { url, token, seat } = settings ?? {};
    if (!/^https?:\/\/./i.test(`${url}`.trim())) {
      throw invalid("`url` must be the server's address, starting with http:// or https://.");
    }
    const { origin, pathname } = new URL(url);
    this.#url = origin + pathname.replace(/\/+$/, "");
    this.#headers = {
      ...header("Authorization", token && `Bearer ${token.trim()}`, "The token"),
      ...header("Awen-Seat", seat && encodeURIComponent(seat), "The seat"),
    };
    const { retries = 8, maxRetryAfter = 60_000 } = settings;
    const { timeout = 30_000, streamTimeout = 40_000 } = settings;
    this.#settings = { ...settings, retries, maxRetryAfter, timeout, streamTimeout };
  }

  /**
   * A client with the same token that acts for a seat, with only that seat's rights.
   * @param {string} seat The seat's id or name.
   */
  actingFor(seat) {
    if (!seat?.trim()) throw invalid("`actingFor` needs a seat.");
    return new Awen({ ...this.#settings, seat });
  }

  /**
   * Whose token this is, their characters, and what is waiting for them.
   * @param {Api.ReadOptions} [options]
   * @returns {Promise<Api.Me>}
   */
  me(options) {
    return /** @type {Promise<Api.Me>} */ (this.get("/me", {}, options));
  }

  /**
   * Exchange an invitation's code for a token. This client needs no token of its own.
   * @param {string} code
   * @param {Api.WriteOptions} [options]
   * @returns {Promise<Api.Redeemed>}
   */
  redeem(code, options) {
    return this.#write("/invitations/redeem", { code }, options);
  }

  /**
   * Run any mutation by its name. Its input and result are as in REST, in snake case.
   * @template {Api.CommandName} Name
   * @param {Name} name
   * @param {Api.CommandArguments<Name>} rest
   * @returns {Promise<Api.CommandResult<Name>>}
   */
  async command(name, ...rest) {
    const [input = {}, options = {}] = rest;
    const guard = search({ expected_revision: options.expectedRevision });
    return this.#write(`/commands/${encodeURIComponent(name)}${guard}`, input, options);
  }

  /**
   * Read a route under /v1. The parameter `id` fills in `{id}`, and the rest are the URL's query.
   * @template {Api.Path<"get">} Path
   * @param {Path} path
   * @param {Api.GetArguments<Path>} rest
   * @returns {Promise<Api.Reply<Path, "get">>}
   */
  async get(path, ...rest) {
    const [parameters = {}, { signal } = {}] = rest;
    return this.#send({ path: `/v1${await this.#route(path, parameters, signal)}`, signal });
  }

  /**
   * Send a body to a route under /v1, such as a question for advice or a job.
   * @template {Api.Path<"post">} Path
   * @param {Path} path
   * @param {Api.Body<Path>} body
   * @param {Api.WriteOptions & {id?: string}} [options]
   * @returns {Promise<Api.Reply<Path, "post">>}
   */
  async post(path, body, options = {}) {
    return this.#write(await this.#route(path, { id: options.id }, options.signal), body, options);
  }

  /**
   * Run a GraphQL query, and give its `data`.
   * @template [Data=any]
   * @template [Variables=Record<string, unknown>]
   * @param {Api.Document<Data, Variables>} document
   * @param {Api.GraphArguments<Variables, Api.ReadOptions>} rest
   * @returns {Promise<Data>}
   */
  async query(document, ...rest) {
    const [variables, options] = rest;
    return this.#operate(document, variables, options);
  }

  /**
   * Run a GraphQL mutation, and give its `data`. A result whose `__typename` is Problem is thrown.
   * @template [Data=any]
   * @template [Variables=Record<string, unknown>]
   * @param {Api.Document<Data, Variables>} document
   * @param {Api.GraphArguments<Variables, Api.WriteOptions>} rest
   * @returns {Promise<Api.Succeeded<Data>>}
   */
  async mutate(document, ...rest) {
    const [variables, options] = rest;
    const data = await this.#operate(document, variables, options);
    const problem = Object.values(data).find((result) => result?.__typename === "Problem");
    if (!problem) return data;
    const { code = "REFUSED", message = "The change was refused." } = problem;
    throw new AwenError(code, message, { options: problem.options, data });
  }

  /**
   * The campaign's events, each once and in order, until `signal` aborts or the token ends.
   * @param {Api.EventOptions} [options]
   * @returns {AsyncGenerator<Api.CampaignEvent, void, undefined>}
   */
  events({ after, types, about, view, ...options } = {}) {
    const { signal } = options;
    const client = this;
    return follow(options, async function* (connected) {
      const filter = { after, type: types, about, view };
      const path = `/v1${await client.#route("/campaigns/{id}/events", filter, signal, 0)}`;
      for await (const { id, name, data } of client.#listen({ path, signal })) {
        // The first message has no data. Its id pins "now" down before any event has come.
        after = id ?? after;
        connected();
        if (data && !name) yield parse(data);
      }
    });
  }

  /**
   * Pages of changes that keep a copy of the campaign, until `signal` aborts or the token ends.
   * @template {Api.Kind} [Kind=Api.Kind]
   * @param {Api.ChangeOptions<Kind>} [options]
   * @returns {AsyncGenerator<Api.ChangePage<Kind>, void, undefined>}
   */
  changes({ since = 0, after, kinds, ...options } = {}) {
    const { signal } = options;
    const client = this;
    const place = { since: since === "now" ? null : since, after, kinds };
    let [more, reset] = [since !== "now", false];

    /** A subscription leaves out empty pages, so only a query is sure to reach the last one. */
    async function* pages() {
      do {
        while (more) {
          const body = { query: CHANGES_QUERY, variables: place };
          yield dataOf(await client.#send({ path: "/graphql", body, signal }, 0)).campaign.changes;
        }
        const body = { query: CHANGES_SUBSCRIPTION, variables: place };
        for await (const { name, data } of client.#listen({ path: "/graphql", body, signal })) {
          if (name === "next") yield dataOf(parse(data)).changes;
          if (more) break;
        }
      } while (more);
    }

    return follow(options, async function* (connected) {
      try {
        for await (const page of pages()) {
          const isNews = more || page.changes.length > 0 || place.since === null;
          // GraphQL puts the campaign's id before the id of a scene, say, and REST does not.
          for (const change of page.changes) change.id = change.id.split(":").at(-1);
          Object.assign(place, { since: page.revision, after: page.cursor });
          more = page.more;
          connected();
          if (isNews) yield { ...page, reset };
          reset = false;
        }
      } catch (error) {
        if (!isLostRevision(error)) throw error;
        Object.assign(place, { since: 0, after: null });
        more = reset = true;
      }
    });
  }

  /**
   * A route with its parameters. Under /campaigns, `id` is the token's campaign unless it is given.
   * @param {string} path
   * @param {Record<string, any>} parameters
   * @param {AbortSignal} [signal]
   * @param {number} [retries]
   */
  async #route(path, parameters, signal, retries) {
    if (!path.startsWith("/")) throw invalid('A path starts with a slash, as "/me" does.');
    if (!path.includes("{id}")) return path + search(parameters, path);
    let { id, ...others } = parameters;
    if (id == null && path.startsWith("/campaigns/")) {
      const body = { query: "{ campaign { id } }" };
      const ask = () => this.#send({ path: "/graphql", body, signal }, retries);
      id = this.#campaign ??= dataOf(await ask()).campaign.id;
    }
    if (!id) throw invalid(`${path} needs an \`id\`.`);
    return path.replace("{id}", encodeURIComponent(id)) + search(others, path);
  }

  /**
   * @param {Api.Document<any, any>} document
   * @param {any} variables
   * @param {Api.WriteOptions} [options]
   */
  async #operate(document, variables, { idempotencyKey = newKey(), signal } = {}) {
    if (typeof document !== "string" && !(document instanceof String)) {
      throw invalid("A GraphQL document must be a string. Use graphql's `print` on a parsed one.");
    }
    const body = withKeys(document.toString(), variables, idempotencyKey);
    const sending = this.#send({ path: "/graphql", body, signal }).then(dataOf);
    return sending.catch(notingKey(idempotencyKey));
  }

  /**
   * @param {string} route
   * @param {unknown} body
   * @param {Api.WriteOptions} [options]
   */
  async #write(route, body, { idempotencyKey = newKey(), signal } = {}) {
    const headers = header("Idempotency-Key", idempotencyKey, "The idempotency key");
    const sending = this.#send({ path: `/v1${route}`, body, headers, signal });
    return sending.catch(notingKey(idempotencyKey));
  }

  /**
   * A request's reply. The request is sent again for as long as its failure may pass.
   * @param {Api.Sending} request
   * @returns {Promise<any>}
   */
  async #send(request, retries = this.#settings.retries) {
    const { timeout, maxRetryAfter } = this.#settings;
    const text = JSON.stringify(request.body);
    for (let failures = 0; ; failures++) {
      const line = new Line(timeout, request.signal);
      try {
        const reply = await this.#open(line, request, text);
        const isStrayPage = mediaType(reply) === "text/html" && !request.path.includes(".html");
        if (isStrayPage) throw notTheService(reply.status);
        return await line.content(reply);
      } catch (error) {
        line.close();
        if (failures >= retries || !mayPass(error)) throw error;
        if (1000 * (error.retryAfter ?? 0) > maxRetryAfter) throw error;
        await pause(backOff(failures, error), request.signal);
      } finally {
        line.close();
      }
    }
  }

  /**
   * The server-sent events of one connection.
   * @param {Api.Sending} request
   */
  async *#listen(request) {
    const line = new Line(this.#settings.streamTimeout, request.signal);
    try {
      const headers = { Accept: "text/event-stream" };
      const reply = await this.#open(line, { ...request, headers }, JSON.stringify(request.body));
      if (mediaType(reply) !== headers.Accept) throw notTheService(reply.status);
      yield* messages(line.chunks(reply));
    } finally {
      line.close();
    }
  }

  /**
   * A reply whose status is a success, with its body still to come.
   * @param {Line} line
   * @param {Api.Sending} request
   * @param {string} [body]
   */
  async #open(line, { path, headers }, body) {
    const send = this.#settings.fetch ?? fetch;
    const json = body && { "Content-Type": "application/json" };
    const reply = await line.hear(() =>
      send(this.#url + path, {
        method: body ? "POST" : "GET",
        headers: { ...this.#headers, ...json, ...headers },
        body,
        credentials: "omit",
        signal: line.signal,
      }),
    );
    if (reply.ok) return reply;
    const content = await line.content(reply).catch((error) => {
      if (!isFault(error)) throw error;
    });
    throw failureOf(reply, content);
  }
}

/** One request's connection, which is given up if the server stays silent for too long. */
class Line {
  #controller = new AbortController();
  #abort = () => this.#controller.abort(this.#callers?.reason);
  #patience;
  #callers;
  signal = this.#controller.signal;

  /**
   * @param {number} patience
   * @param {AbortSignal} [signal]
   */
  constructor(patience, signal) {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", this.#abort);
    this.#patience = patience;
    this.#callers = signal;
  }

  close() {
    this.#callers?.removeEventListener("abort", this.#abort);
    this.#controller.abort();
  }

  /**
   * Wait for the server. Only this time counts as silence, so a slow reader is never timed out.
   * @template T
   * @param {() => Promise<T>} next
   */
  async hear(next) {
    const giveUp = () =>
      this.#controller.abort(new AwenError("TIMEOUT", "The server did not answer in time."));
    const timer = setTimeout(giveUp, Math.min(this.#patience, 2 ** 31 - 1));
    try {
      return await next();
    } catch (cause) {
      this.signal.throwIfAborted();
      const message = "The server cannot be reached just now. Try again in a moment.";
      throw new AwenError("UNREACHABLE", message, { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {Response} reply */
  async *chunks(reply) {
    const reader = reply.body?.getReader();
    while (reader) {
      const { done, value } = await this.hear(() => reader.read());
      if (done) return;
      yield value;
    }
  }

  /**
   * A whole body: parsed if it is JSON, a string if it is other text, and otherwise a Blob.
   * @param {Response} reply
   */
  async content(reply) {
    const type = mediaType(reply);
    const chunks = [];
    for await (const chunk of this.chunks(reply)) chunks.push(chunk);
    const body = new Blob(chunks, { type });
    if (/[/+]json$/.test(type)) return parse(await body.text());
    return /^text\/|xml$|jsonl$/.test(type) ? body.text() : body;
  }
}

/**
 * Everything that `connect` yields, over as many connections as it takes.
 * @template T
 * @param {Api.FollowOptions} options
 * @param {(connected: () => void) => AsyncIterable<T>} connect
 * @returns {AsyncGenerator<T, void, undefined>}
 */
async function* follow({ signal, onStatus }, connect) {
  /** @type {Api.Status | undefined} */
  let status;
  /** @type {(next: Api.Status, error?: AwenError) => void} */
  const report = (next, error) => {
    if (next !== status) onStatus?.((status = next), error);
  };
  let [failures, hasConnected] = [0, false];
  /** @type {AwenError | undefined} */
  let ending;

  function connected() {
    hasConnected = true;
    report("live");
  }

  try {
    report("connecting");
    for (;;) {
      const start = Date.now();
      let failure;
      try {
        for await (const item of connect(connected)) {
          signal?.throwIfAborted();
          failures = 0;
          yield item;
        }
      } catch (error) {
        // While a server restarts, a proxy in front of it may answer with anything, even a 404.
        if (!(mayPass(error) || (hasConnected && isFault(error)))) throw error;
        failure = error;
      }
      signal?.throwIfAborted();
      if (status === "live" && Date.now() - start > LONGEST_WAIT) failures = 0;
      report("reconnecting", failure);
      await pause(backOff(failures++, failure), signal);
    }
  } catch (error) {
    if (signal?.aborted) return;
    if (error instanceof AwenError) ending = error;
    throw error;
  } finally {
    report("closed", ending);
  }
}

/**
 * The messages in a stream of server-sent events. One that is cut short is never given.
 * @param {AsyncIterable<Uint8Array>} chunks
 * @returns {AsyncGenerator<{id?: string, name?: string, data: string}>}
 */
async function* messages(chunks) {
  const decoder = new TextDecoder();
  /** @type {Record<string, string[]>} */
  let fields = {};
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const [start, name] = /^(id|event|data|retry): ?/.exec(line) ?? [];
      if (start) (fields[name] ??= []).push(line.slice(start.length).replace(/\r$/, ""));
      if (line !== "" && line !== "\r") continue;
      const { id, event, data, retry } = fields;
      fields = {};
      if (!(id || data || retry)) continue;
      yield { id: id?.at(-1), name: event?.at(-1), data: data?.join("\n") ?? "" };
    }
  }
}

const GRAPHQL_TOKEN = /"""(?:\\"""|[^])*?"""|"(?:\\.|[^"\\])*"|#.*|\.\.\.|[$@]?\w+|[^\s,]/g;

/**
 * A GraphQL request in which every mutation has an idempotency key. Keys go in variables, so that
 * the text stays the same from one request to the next, and the server parses it only once.
 * @param {string} query
 * @param {Record<string, unknown> | undefined} given
 * @param {string} key
 */
function withKeys(query, given, key) {
  const tokens = [...query.matchAll(GRAPHQL_TOKEN)].filter(([text]) => text[0] !== "#");
  const words = tokens.map(([text]) => text);
  const { head, calls } = mutationsIn(words);
  const [variables, added] = [{ ...given }, new Set()];
  /** @type {string[]} */
  const before = [];
  for (const { alias, start, keyValue } of calls) {
    const variable = keyValue ?? `$awenKey_${alias}`;
    if (variable[0] === "$") variables[variable.slice(1)] ??= calls[1] ? `${key}:${alias}` : key;
    if (keyValue) continue;
    before[start + 1] = `idempotencyKey: ${variable} `;
    added.add(`${variable}: String `);
  }
  if (added.size && words[head] === "(") before[head + 1] = [...added].join("");
  else if (added.size) before[head] = `(${[...added].join("")})`;
  // From the end, so that an insertion moves no place that is still to be used.
  query = before.reduceRight(
    (text, more, at) => text.slice(0, tokens[at].index) + more + text.slice(tokens[at].index),
    query,
  );
  return { query, variables };
}

/**
 * Places among a document's tokens: where its mutation would declare variables, and where the
 * arguments of each of that mutation's fields start. Only those fields take an `input`.
 * @param {string[]} words
 */
function mutationsIn(words) {
  /** @type {{alias: string, start: number, keyValue?: string}[]} */
  const calls = [];
  /** @type {number[]} */
  const open = [];
  let head = 0;
  for (const [at, word] of words.entries()) {
    if ("({[".includes(word)) open.push(at);
    else if (")}]".includes(word)) {
      const start = open.pop() ?? 0;
      if (word !== ")") continue;
      const names = argumentsAt(words, start, at);
      const alias = words[words[start - 2] === ":" ? start - 3 : start - 1];
      if (names.has("input")) calls.push({ alias, start, keyValue: names.get("idempotencyKey") });
    } else if (word === "mutation" && !open.length && (at === 0 || words[at - 1] === "}")) {
      head = at + (/^\w/.test(words[at + 1]) ? 2 : 1);
    }
  }
  return { head, calls: head ? calls : [] };
}

/**
 * The first token of each argument's value, by the argument's name.
 * @param {string[]} words
 * @param {number} start
 * @param {number} end
 */
function argumentsAt(words, start, end) {
  const found = new Map();
  for (let [at, depth] = [start + 1, 0]; at < end; at++) {
    depth += Number("{[".includes(words[at])) - Number("}]".includes(words[at]));
    if (words[at] === ":" && !depth) found.set(words[at - 1], words[at + 1]);
  }
  return found;
}

/** @param {any} reply A GraphQL reply. */
function dataOf(reply) {
  const [error] = reply?.errors ?? [];
  if (!error && !reply?.data) throw notTheService();
  if (!error) return reply.data;
  const { code = "INVALID_INPUT", options } = error.extensions ?? {};
  throw new AwenError(code, error.message, { options, data: reply.data ?? undefined });
}

/**
 * @param {Response} reply
 * @param {any} content
 */
function failureOf({ status, headers }, content) {
  const asked = headers.get("Retry-After") ?? "";
  const seconds = /^\d+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
  const details = {
    status,
    options: content?.options,
    retryAfter: seconds >= 0 ? seconds : undefined,
  };
  const [error] = content?.errors ?? [];
  const message = content?.detail ?? error?.message;
  const code = (content?.code ?? error?.extensions?.code)?.toUpperCase?.();
  if (status === 429 && !code) return new AwenError("RATE_LIMITED", "Too many requests.", details);
  if (PASSING_STATUSES.includes(status) && !code) {
    return new AwenError("UNAVAILABLE", "The server is not available just now.", details);
  }
  if (!message || !(code || status === 500)) return notTheService(status);
  return new AwenError(code ?? "INTERNAL_SERVER_ERROR", message, details);
}

/** @param {number} [status] */
function notTheService(status) {
  const message = `The reply${status ? `, with status ${status},` : ""} is not from an Awen server.`;
  return new AwenError("BAD_REPLY", `${message} Check its address.`, { status });
}

/** @param {string} message */
const invalid = (message) => new AwenError("INVALID_INPUT", message);

/** @type {(error: unknown) => error is AwenError} */
const mayPass = (error) =>
  error instanceof AwenError &&
  (PASSING_CODES.includes(error.code) || PASSING_STATUSES.includes(error.status ?? 0));

/** @type {(error: unknown) => error is AwenError} */
const isFault = (error) =>
  error instanceof AwenError && ["BAD_REPLY", "INTERNAL_SERVER_ERROR"].includes(error.code);

/** @param {unknown} error */
const isLostRevision = (error) =>
  error instanceof AwenError && error.code === "CONFLICT" && error.options[0] === "0";

/** @type {(key: string) => (error: unknown) => never} */
const notingKey = (key) => (error) => {
  if (error instanceof AwenError) error.idempotencyKey = key;
  throw error;
};

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
function newKey() {
  const parts = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(parts, (part) => part.toString(16).padStart(8, "0")).join("");
}

/**
 * `fetch` reports a header that it cannot send just as it does a network that is down.
 * @param {string} name
 * @param {string | null | undefined} value
 * @param {string} what
 * @returns {Record<string, string>}
 */
function header(name, value, what) {
  if (value == null) return {};
  if (!/^[ -~]+$/.test(value)) throw invalid(`${what} must be printable ASCII, and not empty.`);
  return { [name]: value };
}

/**
 * A URL's query, to follow `path`. A list repeats its name, and what has no value is left out.
 * @param {Record<string, unknown>} parameters
 */
function search(parameters, path = "") {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values ?? []].flat()) query.append(name, `${value}`);
  }
  return `${query}` && `${path.includes("?") ? "&" : "?"}${query}`;
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw notTheService();
  }
}

/** @param {Response} reply */
const mediaType = (reply) => (reply.headers.get("Content-Type") ?? "").split(";")[0].trim();

/**
 * Milliseconds to wait. They vary, so that the clients of a restarted server do not return as one.
 * @param {number} failures
 * @param {AwenError} [error]
 */
function backOff(failures, error) {
  const longest = Math.min(FIRST_WAIT * 2 ** failures, LONGEST_WAIT);
  return 1000 * (error?.retryAfter ?? 0) + (longest * (1 + Math.random())) / 2;
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
async function pause(milliseconds, signal) {
  signal?.throwIfAborted();
  await new Promise((resume) => {
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resume(undefined);
    }
  });
  signal?.throwIfAborted();
}
