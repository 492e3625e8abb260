import { EventEmitter } from "node:events";
import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { wrongType } from "../values.js";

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
      for await (const lines of batches(this.#input)) {
        for (const line of lines) {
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

async function* batches(input: Readable): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  let unfinished = "";
  let afterReturn = false;
  for await (const chunk of input) {
    const text: string = typeof chunk === "string" ? chunk : decoder.write(chunk);
    const lines = (afterReturn ? text.replace(/^\n/, "") : text).split(/\r\n|\n|\r/);
    afterReturn = text.endsWith("\r");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines;
  }
  unfinished += decoder.end();
  if (unfinished !== "") yield [unfinished];
}

export function createInterface(options: { input?: Readable } | Readable): Interface {
  const input = options && "input" in options ? options.input : options;
  if (!input || !(Symbol.asyncIterator in input))
    throw wrongType("input", "a stream: fs.createReadStream(path)", input);
  return new Interface(input);
}
