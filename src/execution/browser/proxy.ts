import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { withSignals } from "../../net/abort.js";
import { dial } from "../../net/dial.js";
import { createServer, request } from "../../net/http.js";
import { type Guard, NOWHERE } from "./guard.js";

/** Chromium keeps at most a few hundred open. */
const MAX_CONNECTIONS = 512;
/** The first byte of a TLS handshake. */
const TLS = 0x16;
/** A page's own limit on its cookies and URL is above Node's 16 KiB. */
const maxHeaderSize = 256 * 1024;

/** Headers without those that are about one connection. */
function endToEnd(raw: string[]): string[] {
  const isLocal = (name = ""): boolean => /^(connection|keep-alive|proxy-.*)$/i.test(name);
  return raw.filter((_item, index) => !isLocal(raw[index - (index % 2)]));
}

/**
 * A session's only way out: an HTTP proxy on loopback that resolves and dials under the policy. It lasts until the
 * signal aborts. Returns its address.
 */
export async function startProxy(guard: Guard, signal: AbortSignal): Promise<string> {
  /** Does the work for one client. A failure just cuts it off, so that a page learns nothing from it. */
  const serve = (client: Duplex | ServerResponse, work: (signal: AbortSignal) => Promise<void>): void => {
    withSignals([signal], (controller) => {
      client.on("close", () => controller.abort()).on("error", () => {});
      controller.signal.addEventListener("abort", () => client.destroy());
      return work(controller.signal);
    }).catch(() => client.destroy());
  };
  const server = createServer({ maxHeaderSize, requestTimeout: 0 }, (incoming, response) =>
    serve(response, (each) => forward(guard, incoming, response, each)),
  );
  server.on("connect", ({ url = "" }: IncomingMessage, client: Duplex) =>
    serve(client, (each) => tunnel(guard, url, client, each)),
  );
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = (): void => server.close().closeAllConnections();
  if (signal.aborted) close();
  signal.addEventListener("abort", close);
  signal.throwIfAborted();
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function reach(guard: Guard, url: URL, checked: Promise<void>, signal: AbortSignal): Promise<Duplex> {
  try {
    await checked;
    return await dial(guard.policy, url, signal);
  } catch (error) {
    if (!signal.aborted) guard.note(url, error);
    throw error;
  }
}

async function forward(
  guard: Guard,
  incoming: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const { method = "GET", rawHeaders } = incoming;
  const url = new URL(incoming.url ?? "");
  if (url.protocol !== "http:") throw new Error("only plain HTTP comes outside a tunnel");
  const socket = await reach(guard, url, guard.checkConnection(url, method), signal);
  const outgoing = request({
    ...{ method, path: url.pathname + url.search, maxHeaderSize, createConnection: () => socket },
    headers: [...endToEnd(rawHeaders), "Connection", "close"],
  });
  incoming.pipe(outgoing.on("error", () => {}));
  const [reply] = (await once(outgoing, "response", { signal })) as [IncomingMessage];
  // One request to a connection, which ends with it.
  response.writeHead(reply.statusCode ?? 502, [...endToEnd(reply.rawHeaders), "Connection", "close"]);
  await pipeline(reply, response);
}

/** For HTTPS and WebSockets. Only the first bytes tell which scheme, and so which origin, is meant. */
async function tunnel(guard: Guard, authority: string, client: Duplex, signal: AbortSignal): Promise<void> {
  if (authority.startsWith(`${NOWHERE}:`)) return;
  client.write("HTTP/1.1 200 OK\r\n\r\n");
  await once(client, "readable", { signal });
  const first: Buffer | null = client.read();
  if (!first) return;
  const path = /^GET (\/\S*) HTTP\/1\.1\r\n/.exec(first.toString("latin1"))?.[1];
  if (first[0] !== TLS && !path) return;
  const url = new URL(path ? `http://${authority}${path}` : `https://${authority}`);
  const checked = path ? guard.policy.check(url, "GET") : guard.checkConnection(url, "GET");
  const socket = await reach(guard, url, checked, signal);
  socket.write(first);
  client.pipe(socket);
  await pipeline(socket, client);
}
