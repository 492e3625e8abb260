import { EventEmitter } from "node:events";
import type { Readable } from "node:stream";
import { fileText } from "../decode.js";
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
      for (const line of await linesOf(this.#input)) {
        if (this.#closed) return;
        this.emit("line", line);
        yield line;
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

/** Bytes are decoded whole, by the same rules as `readFile`. */
async function linesOf(input: Readable): Promise<string[]> {
  const chunks: Array<string | Buffer> = [];
  for await (const chunk of input) chunks.push(chunk);
  const path = String(Reflect.get(input, "path") ?? "the input");
  const instead = "Read it in chunks, without readline.";
  const isText = chunks.every((chunk) => typeof chunk === "string");
  return lines(isText ? chunks.join("") : fileText(Buffer.concat(chunks as Buffer[]), { path, instead }));
}

export function createInterface(options: { input?: Readable } | Readable): Interface {
  const input = options && "input" in options ? options.input : options;
  if (!input || !(Symbol.asyncIterator in input))
    throw wrongType("input", "a stream: fs.createReadStream(path)", input);
  return new Interface(input);
}
