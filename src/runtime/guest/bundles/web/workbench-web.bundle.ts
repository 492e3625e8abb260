import { host, service } from "../host.js";
import { getRandomValues, randomUUID } from "../random.js";
import { asBytes } from "../values.js";

export const { AbortController, AbortSignal } = require("abort-controller/dist/abort-controller.js");

async function digest(algorithm: string | { name: string }, data: unknown): Promise<ArrayBufferLike> {
  const name = typeof algorithm === "string" ? algorithm : algorithm.name;
  return service("hash", name.toLowerCase().replace("-", ""), asBytes(data, "the data")).buffer;
}

export const crypto = {
  getRandomValues,
  randomUUID,
  subtle: {
    digest: (algorithm: string, data: unknown) => host.guard(digest(algorithm, data), "crypto.subtle.digest(…)"),
  },
};
