import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const ERRORS = {
  403: "AccessDenied",
  409: "ConditionalRequestConflict",
  501: "NotImplemented",
  503: "SlowDown",
};

export type Fault = keyof typeof ERRORS | "lose-reply" | "cut-body" | "stall" | undefined;

/** Stands between the real SDK and a test's MinIO. It counts traffic, and makes the faults that `fault` asks for. */
export async function proxyTo(spec) {
  const state = { fault: (_request: IncomingMessage): Fault => undefined, requests: [] as string[], up: 0, down: 0 };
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
      const { expect: _, ...headers } = incoming.headers;
      const options = { method: incoming.method, path: incoming.url, headers, agent: false };
      const [answer] = await once(request(spec.client.endpoint, options).end(body), "response");
      const bytes = await buffer(answer);
      state.down += bytes.length + answer.rawHeaders.join(": ").length;
      if (fault === "lose-reply") throw new Error("lost");
      reply.writeHead(answer.statusCode, answer.headers);
      if (fault === "cut-body") reply.write(bytes.subarray(0, bytes.length >> 1), () => reply.destroy());
      else reply.end(bytes);
    } catch {
      reply.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(state, { spec: { ...spec, client: { ...spec.client, endpoint } } });
}
