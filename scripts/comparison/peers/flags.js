import { parseArgs } from "node:util";

const text = { type: "string" };
const { values } = parseArgs({ options: { port: text, store: text, "merge-ms": text } });

export const host = "127.0.0.1";
export const port = Number(values.port);
export const storeUrl = values.store;
export const mergeMs = Number(values["merge-ms"] ?? 0);
