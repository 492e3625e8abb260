import { isUint8Array } from "node:util/types";
import { sumBy } from "../../support/lists.js";
import { formatBytes } from "../../support/sizes.js";
import type { PortOperations } from "../guest/types.js";
import { decode } from "../wire/decode.js";
import { wireParts } from "../wire/encode.js";
import type { Reply } from "../wire/link.js";
import { type Ending, outputMessage, type RunStart } from "../wire/protocol.js";
import type { WirePart } from "../wire/tokens.js";
import type { Channel } from "./channel.js";
import { builtinBundle, builtinName, libraryBundle, scriptFile } from "./code.js";
import { viewOf } from "./realm.js";
import type { Sandbox } from "./sandbox.js";
import { services } from "./services.js";
import { isScript, scriptFiles } from "./stack-traces.js";

/** The encoder's parts stay below this even when every character is escaped. The host parses each in one go. */
const MAX_TEXT_PART = 2 * 1024 * 1024;
const MAX_ERROR_LENGTH = 64 * 1024;

/** The worker's side of the port. A script can subvert the guest, so nothing that arrives here is trusted. */
export function createOperations(
  sandbox: Sandbox,
  channel: Channel,
  { maxCallBytes, maxOutputBytes }: RunStart,
  end: (ending: Ending) => void,
): PortOperations {
  const began = performance.now();

  function ask(operation: string, name: string): string {
    const id = channel.call([...wireParts([operation, [name]])], name.length);
    channel.awaitReply(id);
    const reply = decode(channel.replies.get(id)?.reverse() ?? []) as Reply;
    channel.replies.delete(id);
    if (!reply[0]) throw reply[1];
    return reply[1] as string;
  }

  function copiedIn(source: Uint8Array): Uint8Array {
    const bytes = sandbox.allocate(source.length);
    viewOf(bytes).set(source);
    return bytes;
  }

  return {
    call(given): number {
      const parts = listOf(given).map(checkedPart);
      const bytes = sumBy(parts, (part) => part.length);
      if (parts.length === 0) throw new TypeError("the call was malformed");
      if (bytes <= maxCallBytes) return channel.call(parts, bytes);
      throw new RangeError(
        `one call can carry at most ${formatBytes(maxCallBytes)}, and a file at most limits.maxFileBytes, ` +
          `but this is ${formatBytes(bytes)}. Split the data, or write it in parts with appendFile.`,
      );
    },
    await: (id) => channel.awaitReply(id),
    part(id): WirePart | undefined {
      const part = channel.replies.get(id)?.pop();
      if (part === undefined) channel.replies.delete(id);
      return part;
    },
    service(given, args): unknown {
      const name = String(given) as keyof typeof services;
      if (!Object.hasOwn(services, name)) throw new Error("the worker has no such service");
      const result: unknown = Reflect.apply(services[name], undefined, listOf(args).map(serviceArgument));
      if (isUint8Array(result)) return copiedIn(result);
      return Object(result) === result ? undefined : result;
    },
    // One character over the limit is enough for the host to see the breach.
    print: (stream, text) =>
      channel.print(stream === "stderr" ? "stderr" : "stdout", String(text).slice(0, maxOutputBytes + 1)),
    evaluate(code, path): unknown {
      scriptFiles.add(path);
      try {
        return scriptFile(String(code), String(path)).runInContext(sandbox.context, { displayErrors: false });
      } catch (error) {
        // Node puts the file and line of a syntax error at the head of its stack.
        if (error instanceof SyntaxError) error.message += ` (${error.stack?.split("\n", 1)[0]})`;
        throw error;
      }
    },
    builtin: (name) => builtinName(String(name)),
    bundle(given): ReturnType<PortOperations["bundle"]> {
      const name = String(given);
      const builtin = builtinName(name);
      const script = builtin
        ? builtinBundle(builtin)
        : libraryBundle(name, ask("library.key", name), () => ask("library.text", name));
      return script.runInContext(sandbox.context, { displayErrors: false });
    },
    isScript,
    now: () => performance.now() - began,
    succeed(json): void {
      if (typeof json !== "string") end({ ok: true, json: undefined });
      else if (Buffer.byteLength(json) <= maxOutputBytes) end({ ok: true, json });
      else end({ ok: false, failure: "output", error: outputMessage("returned", formatBytes(maxOutputBytes)) });
    },
    fail: (message) => end({ ok: false, failure: "error", error: String(message).slice(0, MAX_ERROR_LENGTH) }),
  };
}

/** A context's array as one of ours, so that none of its methods is called with our functions. */
function listOf(given: readonly unknown[]): unknown[] {
  const list: unknown[] = [];
  for (let index = 0, length = Number(given.length); index < length; index++) list.push(given[index]);
  return list;
}

function checkedPart(part: unknown): WirePart {
  if (isUint8Array(part)) return viewOf(part);
  if (typeof part === "string" && part.length > 0 && part.length <= MAX_TEXT_PART) return part;
  throw new TypeError("the call was malformed");
}

/** A service sees only primitives and bytes. Any other object is an empty one. */
function serviceArgument(value: unknown): unknown {
  if (isUint8Array(value)) return viewOf(value);
  return Object(value) === value ? {} : value;
}
