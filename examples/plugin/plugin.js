// Posts every roll once to a chat log, through dropped lines and restarts of either end.
//   npm install && AWEN_TOKEN=... npm start
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { Awen } from "awen-client";

const { AWEN_URL = "http://127.0.0.1:8000", AWEN_TOKEN } = process.env;
const awen = new Awen({ url: AWEN_URL, token: AWEN_TOKEN });

// Each line of the log starts with its event's id, so the log itself says where to carry on.
const log = process.argv[2] ?? "chat.log";
const posted = existsSync(log) ? readFileSync(log, "utf8").match(/^\S+/gm) : null;

const rolls = awen.events({
  types: ["exchange.rolled"],
  view: "spectator", // Everyone reads the chat, so even the Guide's token posts no hidden roll.
  after: posted?.at(-1),
  onStatus: (status) => console.error(`(${status})`),
});

for await (const { id, at, text, details } of rolls) {
  const message = [text, ...details].join("\n").replace(/\n/g, "\n  ");
  appendFileSync(log, `${id} ${at} ${message}\n`);
  console.log(message);
}
