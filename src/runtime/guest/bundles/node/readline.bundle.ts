import { EventEmitter } from "node:events";
import type { Readable } from "node:stream";
import { pieceDecoder, READ_BYTES } from "../fs/pieces.js";
import { lines, wrongType } from "../values.js";

/** The lines of a stream, by `for await` or by `line` events. */
class Interface extends EventEmitter {
  readonly #input: Readable;
  #started = false;
  #closed = false;

  constructor(input: Readable) {
    super();
    this.#input = input;
    setImmediate(async () => {
      if (this.#started || this.eventNames().length === 0) return;
      try {
        for await (const _line of this);
      } catch (error) {
        this.emit("error", error);
      }
    });
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    this.#started = true;
    try {
      for await (const some of linesOf(this.#input)) {
        for (const line of some) {
          if (this.#closed) return;
          this.emit("line", line);
          yield line;
        }
      }
    } finally {
      this.close();
    }
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.emit("close");
  }
}

/** A few megabytes of lines at a time. Bytes are decoded by the same rules as `readFile`. */
async function* linesOf(input: Readable): AsyncGenerator<string[]> {
  const path = String(Reflect.get(input, "path") ?? "the input");
  const decode = pieceDecoder({ path, instead: "Read it in chunks, without readline." });
  const chunks: Array<string | Buffer> = [];
  const take = (isLast: boolean): string => {
    const taken = chunks.splice(0);
    const isText = taken.every((chunk) => typeof chunk === "string") && (taken.length > 0 || !hadBytes);
    hadBytes ||= !isText;
    return isText ? taken.join("") : decode(Buffer.concat(taken as Buffer[]), isLast);
  };
  let [rest, size, hadBytes] = ["", 0, false];
  for await (const chunk of input) {
    chunks.push(chunk);
    size += chunk.length;
    if (size < READ_BYTES) continue;
    const text = take(false);
    // A carriage return at the very end may be half of a line's ending.
    const end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r", text.length - 2)) + 1;
    if (end > 0) yield lines(rest + text.slice(0, end));
    [rest, size] = [(end > 0 ? "" : rest) + text.slice(end), 0];
  }
  yield lines(rest + take(true));
}

export function createInterface(options: { input?: Readable } | Readable): Interface {
  const input = options && "input" in options ? options.input : options;
  if (!input || !(Symbol.asyncIterator in input))
    throw wrongType("input", "a stream: fs.createReadStream(path)", input);
  return new Interface(input);
}
