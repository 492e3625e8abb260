// Plain JavaScript, since the benchmark uses it too.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const ERRORS = {
  403: "AccessDenied",
  409: "ConditionalRequestConflict",
  429: "TooManyRequests",
  501: "NotImplemented",
  503: "SlowDown",
};

/**
 * Stands between the real SDK and a local MinIO. It counts traffic, headers included, holds each request for
 * `delayMs`, and makes the fault that `fault(request)` names: a status above, "lose-reply", "cut-body" or "stall".
 */
export async function startProxy(spec) {
  const state = { fault: (_request) => undefined, delayMs: 0, requests: [], up: 0, down: 0 };
  const server = createServer(async (incoming, reply) => {
    try {
      const body = await buffer(incoming);
      const fault = state.fault(incoming);
      state.requests.push(`${incoming.method} ${incoming.url}`);
      state.up += body.length + incoming.rawHeaders.join(": ").length;
      if (fault === "stall") return;
      if (typeof fault === "number") {
        reply.writeHead(fault).end(`<Error><Code>${ERRORS[fault]}</Code><Message>injected</Message></Error>`);
        return;
      }
      if (state.delayMs > 0) await sleep(state.delayMs);
      const { expect: _, ...headers } = incoming.headers;
      const options = { method: incoming.method, path: incoming.url, headers, agent: false };
      const [answer] = await once(request(spec.client.endpoint, options).end(body), "response");
      const bytes = await buffer(answer);
      state.down += bytes.length + answer.rawHeaders.join(": ").length;
      if (fault === "lose-reply") throw new Error("lost");
      const { connection: _closing, ...passed } = answer.headers;
      reply.writeHead(answer.statusCode, passed);
      if (fault === "cut-body") reply.write(bytes.subarray(0, bytes.length >> 1), () => reply.destroy());
      else reply.end(bytes);
    } catch {
      reply.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(state, {
    spec: { ...spec, client: { ...spec.client, endpoint: `http://127.0.0.1:${server.address().port}` } },
    reset: () => Object.assign(state, { requests: [], up: 0, down: 0 }),
    close: () => server.close().closeAllConnections(),
  });
}
