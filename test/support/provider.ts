import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A tool call, a reply in pieces (a promise among them holds up the rest), or an HTTP status to fail with. */
type Move = { tool: string; input: object } | { say: Array<string | Promise<unknown>> } | { fail: number };

/** A server on loopback that streams as OpenAI's API does. It answers each request with the next of `moves`. */
export async function fakeProvider(moves: Move[], atEnd: (stop: () => void) => void = onTestFinished) {
  const requests: Array<{ key?: string; body: any }> = [];
  const server = createServer(async (request, response) => {
    requests.push({ key: request.headers.authorization, body: await json(request) });
    const move = moves.shift() ?? { say: ["Done."] };
    if ("fail" in move) return response.writeHead(move.fail).end("Refused by the provider");
    response.setHeader("content-type", "text/event-stream");
    const send = (delta) => response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`);
    if ("tool" in move) {
      const called = { name: move.tool, arguments: JSON.stringify(move.input) };
      send({ tool_calls: [{ index: 0, id: `call_${requests.length}`, type: "function", function: called }] });
    } else for (const piece of move.say) await (typeof piece === "string" ? send({ content: piece }) : piece);
    response.end("data: [DONE]\n\n");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  atEnd(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, moves };
}
