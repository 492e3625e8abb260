import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { tempDir } from "../support/temp.js";

/** What the resolver answers for a name that it wasn't told about. Nothing dials it. */
export const PUBLIC = "93.184.216.34";

/**
 * A server on loopback that lists its requests. `network` is a resolver and a connector that look nothing up and dial
 * only this server, whatever they are asked for, so a broken guard shows as an entry in `dialled`.
 */
export async function site(handler = (_request, response, _body): any => response.end("hello"), addresses = {}, tls?) {
  const [requests, dialled, resolved] = [[], [], []] as any[][];
  const sockets = new Set();
  const server = (tls ? createSecureServer(tls) : createServer())
    .on("request", async (request, response) => {
      const body = await buffer(request).catch(() => Buffer.alloc(0));
      requests.push({ method: request.method, url: request.url, headers: request.headers, body });
      handler(request, response, body);
    })
    .listen(0, "127.0.0.1");
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets as Set<any>) socket.destroy();
  });
  const { port } = server.address() as any;
  const network = {
    resolver(name) {
      resolved.push(name);
      return typeof addresses[name] === "function" ? addresses[name]() : (addresses[name] ?? [PUBLIC]);
    },
    connector(target) {
      dialled.push(target);
      return connect(port, "127.0.0.1");
    },
  };
  return { server, port, origin: `http://127.0.0.1:${port}`, requests, dialled, resolved, sockets, network };
}

/** A key and a self-signed certificate for a.test, made by openssl. */
export function certificate() {
  const dir = tempDir();
  const [keyPath, path] = [join(dir, "key.pem"), join(dir, "cert.pem")];
  const kind = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a.test".split(" ");
  execFileSync("openssl", [...kind, "-keyout", keyPath, "-out", path], { stdio: "ignore" });
  return { key: readFileSync(keyPath), cert: readFileSync(path), path };
}
