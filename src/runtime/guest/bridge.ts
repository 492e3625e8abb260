import { Decoder } from "../wire/decode.js";
import { kindInWords, Uncopyable, wireParts } from "../wire/encode.js";
import type { Reply } from "../wire/link.js";
import type { WirePart } from "../wire/tokens.js";
import { guard, missingAwait } from "./await-guard.js";
import { parsedResult } from "./json-result.js";
import { framesOf } from "./outcome.js";
import { port } from "./port.js";

const SERVICE = "service.";
const { captureStackTrace } = Error;

const waiting = new Map<number, (reply: Reply) => void>();

export function callSync(operation: string, args: readonly unknown[]): unknown {
  if (operation.startsWith(SERVICE)) return port("service", operation.slice(SERVICE.length), args);
  const id = send(operation, args);
  port("await", id);
  return unwrap(operation, args, receive(id));
}

export function callHost(operation: string, args: readonly unknown[]): Promise<unknown> {
  const label = `${calleeOf(operation, args)}(…)`;
  // The reply arrives on an empty stack, so an error takes its frames from here.
  const site = {};
  captureStackTrace(site);
  const answer = new Promise((resolve, reject) => {
    if (operation.startsWith(SERVICE)) return resolve(callSync(operation, args));
    const id = send(operation, args);
    waiting.set(id, (reply) => {
      try {
        resolve(unwrap(operation, args, reply));
      } catch (error) {
        reject(Object.assign(error as Error, { stack: [error, ...framesOf(site)].join("\n") }));
      }
    });
  });
  return guard(answer, label);
}

export function deliver(id: number): void {
  const settle = waiting.get(id);
  waiting.delete(id);
  settle?.(receive(id));
}

function send(operation: string, args: readonly unknown[]): number {
  const parts: WirePart[] = [];
  try {
    for (const part of wireParts([operation, args], true)) parts.push(part);
    return port("call", parts);
  } catch (error) {
    if (!(error instanceof Uncopyable)) throw error;
    throw prefixed(operation, args, refusal(error, operation === "adapter" ? 2 : 1));
  }
}

function receive(id: number): Reply {
  const decoder = new Decoder();
  for (let part = port("part", id); part !== undefined; part = port("part", id)) decoder.push(part);
  return decoder.value as Reply;
}

function unwrap(operation: string, args: readonly unknown[], reply: Reply): unknown {
  if (!reply[0]) throw prefixed(operation, args, reply[1]);
  return operation === "adapter" ? parsedResult(reply[1]) : reply[1];
}

/** `depth` steps of the path lead to the list of arguments. */
function refusal({ value, path }: Uncopyable, depth: number): TypeError {
  const [index, ...inside] = path.slice(depth);
  const steps = inside.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
  const place = `argument ${Number(index) + 1}${steps && ` at ${steps.slice(0, 200)}`}`;
  if (value instanceof Promise) return missingAwait(value, `passed as ${place}`);
  return new TypeError(
    `${place} is ${kindInWords(value)}, which can't leave the script. ` +
      "Pass plain data: objects, arrays, strings, numbers, booleans, dates and bytes.",
  );
}

function calleeOf(operation: string, [module, member]: readonly unknown[]): string {
  return operation === "adapter" ? [module, ...(member as string[])].join(".") : operation;
}

function prefixed(operation: string, args: readonly unknown[], error: Error): Error {
  if (operation !== "adapter") return error;
  error.message = `env:${calleeOf(operation, args)}: ${error.message}`;
  return error;
}
