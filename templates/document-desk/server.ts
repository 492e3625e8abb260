import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import type { Desk } from "./desk.js";
import { listingOf } from "./listing.js";
import { FULL, MIB, Refusal, refusalFor } from "./refusal.js";

const MAX_MESSAGE_BYTES = MIB;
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

export function serve(desk: Desk): Server {
  const server = createServer(async (request, response) => {
    response.setHeaders(HEADERS);
    try {
      if (!isOwnPage(request))
        throw new Refusal(
          403,
          `The desk answers only its own page. Type http://127.0.0.1:${request.socket.localPort} into the address bar.`,
        );
      await route(desk, request, response);
    } catch (error) {
      const { status, message } = refusalFor(error);
      response.statusCode = status;
      sendJson(response, { error: message });
    }
  });
  // A browser allows a site six connections for all its tabs, but doesn't count WebSockets among them.
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 1,
    verifyClient: ({ req }: { req: IncomingMessage }) => isOwnPage(req),
  });
  return server.on("upgrade", (request, connection, head) =>
    sockets.handleUpgrade(request, connection, head, (socket) => {
      const leave = desk.follow((event) => socket.send(JSON.stringify(event)));
      socket.on("close", leave).on("error", leave);
    }),
  );
}

/** Any site that the user visits can send requests to loopback, even under a name of its own that points there. */
function isOwnPage({ headers, socket }: IncomingMessage): boolean {
  const { host = "", origin = `http://${host}`, "sec-fetch-site": site = "none" } = headers;
  const own = [`127.0.0.1:${socket.localPort}`, `localhost:${socket.localPort}`];
  return own.includes(host) && origin === `http://${host}` && (site === "none" || site === "same-origin");
}

async function route(desk: Desk, request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const { pathname, searchParams: query } = new URL(request.url ?? "/", "http://desk");
  const path = query.get("path") ?? "";
  const version = query.has("version") ? Number(query.get("version")) : undefined;
  const count = (name: string): number => Math.max(1, Math.floor(Number(query.get(name))) || 1);
  const action = `${request.method} ${pathname === "/" ? "/index.html" : pathname}`;
  switch (action) {
    case "GET /listing":
      return sendJson(response, await listingOf(desk.workspace, count("versions")));
    case "GET /preview": {
      const encoding = query.get("encoding") || (await desk.answeredEncoding(path, version));
      const place = { page: count("page"), sheet: count("sheet"), isDrawn: query.get("isDrawn") === "true", encoding };
      return sendJson(response, await desk.viewer.preview({ path, bytes: await desk.read(path, version) }, place));
    }
    case "GET /download":
      return sendDownload(response, posix.basename(path), await desk.read(path, version));
    case "POST /upload":
      return sendJson(response, { paths: await desk.upload(await filesIn(request, desk.env.limits.maxVfsBytes)) });
    case "POST /delete":
      return sendJson(response, await desk.remove(path));
    case "POST /message": {
      const tooLong = "The message is too long. Save it as a file, and add that.";
      const text = (await bodyOf(request, MAX_MESSAGE_BYTES, tooLong)).toString().trim();
      if (!text) throw new Refusal(400, "The message is empty.");
      return sendJson(response, desk.conversation.send(text));
    }
    case "POST /cancel":
      return sendJson(response, await desk.conversation.cancel());
    case "POST /restore":
      return sendJson(response, await desk.restore(Number(version)));
    default:
      return sendPublic(response, action);
  }
}

function bodyOf(request: IncomingMessage, maxBytes: number, tooLarge: string): Promise<Buffer> {
  const length = request.headers["content-length"];
  if (length === undefined) throw new Refusal(411, "The request needs a Content-Length.");
  if (Number(length) > maxBytes) throw new Refusal(413, tooLarge);
  return buffer(request);
}

async function filesIn(request: IncomingMessage, maxBytes: number): Promise<File[]> {
  const headers = { "content-type": request.headers["content-type"] ?? "" };
  const form = await new Response(await bodyOf(request, maxBytes, FULL), { headers }).formData().catch(() => {
    throw new Refusal(400, "The files did not arrive whole. Add them again.");
  });
  return form.getAll("file").filter((file) => typeof file !== "string") as File[];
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
