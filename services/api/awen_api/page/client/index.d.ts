// What TypeScript sees of the package. `npm pack` generates client.d.ts from client.js.

export * from "./client.js";
export type {
  CampaignEvent,
  Change,
  ChangeOptions,
  ChangePage,
  CommandInput,
  CommandName,
  CommandOptions,
  CommandResult,
  ErrorCode,
  EventOptions,
  Kind,
  Me,
  WaitingItem,
  ReadOptions,
  Redeemed,
  Schemas,
  Settings,
  Status,
  WriteOptions,
} from "./types.js";
