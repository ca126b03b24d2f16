// The client's types. Those of the API are picked out of openapi.d.ts, which `npm pack` generates.

import type { components, paths } from "./openapi.js";

/** Every type in the service's OpenAPI document, by name. */
export type Schemas = components["schemas"];

export interface Settings {
  /** The server's address, such as "https://awen.example". It may have a path. */
  url: string | URL;
  /** A token, or the admin key. Odds, the catalog and invitations need none. */
  token?: string | null | undefined;
  /** The id or name of the seat that a bot's token acts for. */
  seat?: string | null | undefined;
  /** How many times a request is sent again if its failure may pass. By default, 8. */
  retries?: number | undefined;
  /** The longest `Retry-After` that a request waits out, in milliseconds. By default, 60,000. */
  maxRetryAfter?: number | undefined;
  /** Milliseconds of silence after which a request has failed. By default, 30,000. */
  timeout?: number | undefined;
  /** The same for a stream, which has a heartbeat every 15 s. By default, 40,000. */
  streamTimeout?: number | undefined;
  /** Takes the place of the global `fetch`. */
  fetch?: typeof fetch | undefined;
}

export interface ReadOptions {
  signal?: AbortSignal | undefined;
}

export interface WriteOptions extends ReadOptions {
  /** By default, a new random key. */
  idempotencyKey?: string | undefined;
}

export interface CommandOptions extends WriteOptions {
  /** The revision last read. Refused if anything that it would change has changed since. */
  expectedRevision?: number | undefined;
}

export type ErrorCode =
  | Uppercase<Schemas["Code"]>
  | "REPLY_INCOMPLETE"
  | "INTERNAL_SERVER_ERROR"
  | "UNAVAILABLE"
  | "UNREACHABLE"
  | "TIMEOUT"
  | "BAD_REPLY"
  | "REFUSED";

export interface ErrorDetails {
  options?: string[] | undefined;
  status?: number | undefined;
  retryAfter?: number | undefined;
  data?: unknown;
  cause?: unknown;
}

/** A request, as the client's methods pass it to each other. */
export interface Sending extends ReadOptions {
  path: string;
  body?: unknown;
  headers?: Record<string, string>;
}

// REST

type Method = "get" | "post";
type Values<T> = T[keyof T];

/** Arguments whose first can be left out if it has no required field. */
type Arguments<First, Options> = {} extends First
  ? [values?: First, options?: Options]
  : [values: First, options?: Options];

/** The routes under /v1 that take a method. */
export type Path<M extends Method> = Values<{
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}>;

type Content<T> = T extends { content: infer C }
  ? C extends { "application/json": infer Json }
    ? Json
    : Values<C>
  : never;

export type Reply<P extends keyof paths, M extends Method> = paths[P][M] extends {
  responses: infer R;
}
  ? Content<R[keyof R & (200 | 201 | 202)]>
  : never;

export type Body<P extends keyof paths> = paths[P]["post"] extends { requestBody: infer B }
  ? Content<B>
  : Record<string, never>;

type Query<P extends keyof paths> = paths[P]["get"] extends { parameters: { query?: infer Q } }
  ? [NonNullable<Q>] extends [never]
    ? {}
    : NonNullable<Q>
  : {};

type Id<P> = P extends `/campaigns/{id}${string}`
  ? { id?: string }
  : P extends `${string}{id}${string}`
    ? { id: string }
    : {};

export type GetArguments<P extends keyof paths> = Arguments<Id<P> & Query<P>, ReadOptions>;

type NameIn<P> = P extends `/commands/${infer Name}` ? Name : never;

export type CommandName = NameIn<keyof paths>;
export type CommandInput<Name extends CommandName> = Body<`/commands/${Name}`>;
export type CommandResult<Name extends CommandName> = Reply<`/commands/${Name}`, "post">;
export type CommandArguments<Name extends CommandName> = Arguments<
  CommandInput<Name>,
  CommandOptions
>;

/** The document has a command's name as any string. */
type Named<Item> = Omit<Item, "command" | "alternatives"> & {
  command: CommandName;
  alternatives: CommandName[];
};
export type WaitingItem = Named<Schemas["WaitingItem"]>;
export type Me = Omit<Reply<"/me", "get">, "waiting"> & { waiting: WaitingItem[] };
export type Redeemed = Reply<"/invitations/redeem", "post">;

// GraphQL

/** A string. GraphQL Code Generator's `TypedDocumentString` is one that carries its types. */
export type Document<Data, Variables> = String & { __apiType?: (variables: Variables) => Data };

export type GraphArguments<Variables, Options> = Arguments<NoInfer<Variables>, Options>;

/** A mutation's data, less the problems that `mutate` throws. */
export type Succeeded<Data> = 0 extends 1 & Data
  ? any
  : { [Field in keyof Data]: Exclude<Data[Field], { __typename: "Problem" }> };

// Following

export type Status = "connecting" | "live" | "reconnecting" | "closed";

export interface FollowOptions {
  /** Ends the loop, with no error. */
  signal?: AbortSignal | undefined;
  /** Called each time that the status changes, with the error that changed it, if any. */
  onStatus?: ((status: Status, error?: import("./client.js").AwenError) => void) | undefined;
}

export type CampaignEvent = Omit<Schemas["Event"], "waiting"> & { waiting: WaitingItem | null };

export interface EventOptions extends FollowOptions {
  /** The id of the last event handled, or "now". By default, from the campaign's beginning. */
  after?: string | null | undefined;
  /** Only these types, such as "exchange.rolled" or "character.*". */
  types?: readonly string[] | undefined;
  /** Only events that concern the thing with this id. */
  about?: string | undefined;
  /** "spectator" gives only what the whole table may know. By default, the token's own view. */
  view?: Schemas["EventView"] | undefined;
}

type AnyChange = Schemas["Changes"]["changes"][number];

export type Kind = AnyChange["kind"];
export type Change<K extends Kind = Kind> = Extract<AnyChange, { kind: K }>;

export interface ChangeOptions<K extends Kind> extends FollowOptions {
  /** The `revision` of the last page handled, or "now". By default 0, which gives everything. */
  since?: number | "now" | undefined;
  /** The `cursor` of the last page handled, if it had one. */
  after?: string | null | undefined;
  /** Only things of these kinds. */
  kinds?: readonly K[] | undefined;
}

export interface ChangePage<K extends Kind = Kind> {
  /** Whether to throw the copy away first, because the server was restored from a backup. */
  reset: boolean;
  /** Things to store under their `kind` and `id`, or to drop if they are `removed`. */
  changes: Change<K>[];
  /** To resume from this page, give this as `since`. */
  revision: number;
  /** To resume from this page, give this as `after`. */
  cursor: string | null;
  /** Whether the copy is still catching up. */
  more: boolean;
}
