// The peer: Apollo Server, with its production defaults, returning a sheet from memory.
// Usage: node server.js PORT SHEET.json
import { readFileSync } from "node:fs";
import { ApolloServer } from "@apollo/server";
import { startStandaloneServer } from "@apollo/server/standalone";

const [port, file] = process.argv.slice(2);
const sheet = JSON.parse(readFileSync(file, "utf8"));

const typeDefs = `
  type Trait { name: String! rating: Int! kind: String! descriptor: String affinity: String toward: String applies: String! }
  type Boon { name: String! source: String! effect: String! amount: Int! applies: String! }
  type Gear { name: String! effect: String! durability: String! rating: Int! }
  type Character { id: ID! name: String! wealth: Int! notes: String! traits: [Trait!]! boons: [Boon!]! gear: [Gear!]! }
  type Query { character(id: ID!): Character }
`;

const server = new ApolloServer({ typeDefs, resolvers: { Query: { character: () => sheet } } });
await startStandaloneServer(server, { listen: { host: "127.0.0.1", port: Number(port) } });
