import { readFile } from "node:fs/promises";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { EnvLimitError, PathError } from "foundry-workbench";
import type { Desk } from "./desk.js";
import { previewOf } from "./preview.js";
import { Refusal } from "./refusal.js";

const MIB = 1024 * 1024;
const MAX_MESSAGE_BYTES = MIB;
/** A browser would wait three seconds before it looked for a restarted desk. */
const RECONNECT_MS = 500;
const PUBLIC_FILE = /^GET \/([a-z]+\.(html|css|js))$/;
const MEDIA_TYPES: Record<string, string> = { html: "text/html", css: "text/css", js: "text/javascript" };

/** The page runs only its own scripts, can't turn a string into markup, and can't be framed. */
const HEADERS = new Map([
  [
    "content-security-policy",
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; " +
      "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ],
  ["cross-origin-resource-policy", "same-origin"],
  ["x-content-type-options", "nosniff"],
  ["cache-control", "no-store"],
]);

export function serve(desk: Desk): RequestListener {
  return async (request, response) => {
    response.setHeaders(HEADERS);
    try {
      assertOwnPage(request);
      await route(desk, request, response);
    } catch (error) {
      response.statusCode = statusOf(error);
      if (response.statusCode === 500) console.error(error);
      sendJson(response, { error: (error as Error).message });
    }
  };
}

/** Any site that the user visits can send requests to loopback, even under a name of its own that points there. */
function assertOwnPage({ headers, socket }: IncomingMessage): void {
  const { host = "", origin = `http://${host}`, "sec-fetch-site": site = "none" } = headers;
  const own = [`127.0.0.1:${socket.localPort}`, `localhost:${socket.localPort}`];
  if (!own.includes(host) || origin !== `http://${host}` || (site !== "none" && site !== "same-origin"))
    throw new Refusal(403, `The desk answers only its own page. Type http://${own[0]} into the address bar.`);
}

async function route(desk: Desk, request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const { pathname, searchParams: query } = new URL(request.url ?? "/", "http://desk");
  const path = query.get("path") ?? "";
  const version = query.has("version") ? Number(query.get("version")) : undefined;
  const action = `${request.method} ${pathname === "/" ? "/index.html" : pathname}`;
  switch (action) {
    case "GET /events":
      response.setHeader("content-type", "text/event-stream").write(`retry: ${RECONNECT_MS}\n\n`);
      return response.on(
        "close",
        desk.follow((event) => response.write(`data: ${JSON.stringify(event)}\n\n`)),
      );
    case "GET /listing":
      return sendJson(response, await desk.listing());
    case "GET /preview": {
      const left = new AbortController();
      response.on("close", () => left.abort());
      const file = { path, bytes: await desk.read(path, version) };
      return sendJson(response, await previewOf(file, Number(query.get("page") ?? 1), left.signal));
    }
    case "GET /download":
      return sendDownload(response, posix.basename(path), await desk.read(path, version));
    case "POST /upload": {
      const bytes = await bodyOf(request, desk.env.limits.maxFileBytes);
      return sendJson(response, { path: await desk.upload(query.get("name") ?? "", bytes) });
    }
    case "POST /message": {
      const text = (await bodyOf(request, MAX_MESSAGE_BYTES)).toString().trim();
      if (!text) throw new Refusal(400, "The message is empty.");
      return sendJson(response, desk.send(text));
    }
    case "POST /cancel":
      return sendJson(response, await desk.cancel());
    case "POST /restore":
      return sendJson(response, await desk.restore(Number(version)));
    default:
      return sendPublic(response, action);
  }
}

function bodyOf(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const length = request.headers["content-length"];
  if (length === undefined) throw new Refusal(411, "The request needs a Content-Length.");
  if (Number(length) > maxBytes) throw new Refusal(413, `It is larger than the limit of ${maxBytes / MIB} MB.`);
  return buffer(request);
}

function sendJson(response: ServerResponse, value: unknown): void {
  response.setHeader("content-type", "application/json").end(JSON.stringify(value ?? {}));
}

/** Never under its own media type, so that no browser opens an agent's HTML or SVG as a page of the desk's. */
function sendDownload(response: ServerResponse, name: string, bytes: Uint8Array): void {
  const encoded = Buffer.from(name).toString("hex").replace(/../g, "%$&");
  response.setHeader("content-disposition", `attachment; filename*=UTF-8''${encoded}`);
  response.setHeader("content-type", "application/octet-stream").end(bytes);
}

async function sendPublic(response: ServerResponse, action: string): Promise<void> {
  const [, name, extension = ""] = PUBLIC_FILE.exec(action) ?? [];
  const bytes = name && (await readFile(new URL(`./public/${name}`, import.meta.url)).catch(() => undefined));
  if (!bytes) throw new Refusal(404, `The desk has no ${action}.`);
  response.setHeader("content-type", `${MEDIA_TYPES[extension]}; charset=utf-8`).end(bytes);
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (error instanceof EnvLimitError) return 413;
  // A RangeError is a version that is not kept.
  return error instanceof PathError || error instanceof RangeError ? 404 : 500;
}
