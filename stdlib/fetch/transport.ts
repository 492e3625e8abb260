import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { addAbortSignal, type Duplex, pipeline, Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { unlessAborted } from "../../src/net/abort.js";
import { bareHost, dial } from "../../src/net/dial.js";
import { request, tls } from "../../src/net/http.js";
import { type Body, concatPaced } from "./body.js";
import type { FetchSettings } from "./options.js";

/** One request on the wire. A call has one more for each redirect. */
export interface Hop {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: Body | undefined;
}

export interface HttpReply {
  status: number;
  /** In lower case, and true of `body`, which is already decompressed. */
  headers: Map<string, string>;
  body: Readable;
}

/** Some servers refuse a request that lacks these. */
const USUAL_HEADERS = { accept: "*/*", "user-agent": "foundry-workbench" };
const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Sends one request, and follows no redirect. Its connection lasts until the signal aborts. */
export function send({ fetch, policy }: FetchSettings, hop: Hop, signal: AbortSignal): Promise<HttpReply> {
  const headers = { ...USUAL_HEADERS, ...(hop.body && { "content-type": hop.body.type }), ...hop.headers };
  if (fetch) return sendThrough(fetch, { ...hop, headers }, signal);
  return dial(policy, hop.url, signal).then((socket) => sendOn(socket, { ...hop, headers }, signal));
}

function secured(socket: Duplex, url: URL): Duplex {
  if (url.protocol !== "https:") return socket;
  const host = bareHost(url).replace(/\.$/, "");
  return tls().connect({ socket, host, ...(!isIP(host) && { servername: host }) });
}

async function sendOn(socket: Duplex, { url, method, headers, body }: Hop, signal: AbortSignal): Promise<HttpReply> {
  const connection = secured(socket, url);
  const message = await new Promise<IncomingMessage>((succeed, fail) => {
    const outgoing = request({
      ...{ method, path: url.pathname + url.search, signal, createConnection: () => connection },
      headers: { host: url.host, ...headers, ...(body && { "content-length": body.size }) },
    });
    outgoing.on("response", succeed).on("error", fail);
    outgoing.on("close", () => fail(Object.assign(new Error("no reply"), { code: "ECONNRESET" })));
    for (const piece of body?.pieces ?? []) outgoing.write(piece);
    outgoing.end();
  });
  const status = message.statusCode ?? 0;
  const given = new Map(Object.entries(message.headers).map(([name, value]) => [name, [value].flat().join(", ")]));
  const empty = method === "HEAD" || status === 204 || status === 304 || given.get("content-length") === "0";
  const decoder = empty ? undefined : DECODERS.get(given.get("content-encoding")?.toLowerCase() ?? "");
  if (!decoder) return { status, headers: given, body: message };
  return { status, headers: decoded(given), body: pipeline(message, decoder(), () => {}) };
}

async function sendThrough(
  fetch: NonNullable<FetchSettings["fetch"]>,
  hop: Hop,
  signal: AbortSignal,
): Promise<HttpReply> {
  const { url, method, headers, body } = hop;
  const init = {
    method,
    headers,
    body: body ? await concatPaced(body.pieces) : null,
    redirect: "manual",
    signal,
  } as const;
  const response = await unlessAborted(fetch(url.href, init), signal);
  const given = new Map(response.headers);
  if (!response.body) return { status: response.status, headers: given, body: Readable.from([]) };
  const stream = addAbortSignal(signal, Readable.from(response.body)).on("error", () => {});
  const wasDecoded = DECODERS.has(given.get("content-encoding")?.toLowerCase() ?? "");
  return { status: response.status, headers: wasDecoded ? decoded(given) : given, body: stream };
}

function decoded(headers: Map<string, string>): Map<string, string> {
  headers.delete("content-encoding");
  headers.delete("content-length");
  return headers;
}
