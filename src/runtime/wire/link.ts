import type { Socket } from "node:net";
import { nextTurn } from "../../support/pace.js";
import { type DecodeOptions, Decoder } from "./decode.js";
import { wireParts } from "./encode.js";
import { chunksOf, type FrameHeader, HEADER_BYTES, headerAt } from "./frames.js";

/** How long reading or writing may hold the event loop before it lets others in. */
const SLICE_MS = 5;
/** Unsent bytes above which writing waits for the reader. */
const BACKLOG_BYTES = 1024 * 1024;

export interface LinkHandler {
  message(id: number, value: unknown): void;
  /** A message arrived whole, but its value could not be built. */
  unreadable(id: number, error: Error): void;
}

/** Messages over a socket, of any size, without holding the event loop. Failures show as the other side's exit. */
export class PipeLink {
  handler: LinkHandler | undefined;
  readonly #socket: Socket;
  readonly #options: DecodeOptions;
  #sending: Promise<unknown> | undefined;
  #busyMs = 0;
  #spare: Buffer | undefined;
  #frame: { header: FrameHeader; body: Buffer; filled: number } | undefined;
  #decoder: Decoder | Error;

  constructor(socket: Socket, options: DecodeOptions = {}) {
    this.#socket = socket;
    this.#options = options;
    this.#decoder = new Decoder(options);
    socket.on("error", () => {});
    socket.on("data", (chunk: Buffer) => this.#receive(chunk));
  }

  /** Sends in order. Rejects if the value can't be copied, and the other side then drops what it got of it. */
  send(id: number, value: unknown): Promise<void> {
    const sent = this.#sending ? this.#sending.then(() => this.#write(id, value)) : this.#write(id, value);
    const forget = (): void => {
      if (this.#sending === sending) this.#sending = undefined;
    };
    const sending = sent.then(forget, forget);
    this.#sending = sending;
    return sent;
  }

  /** Set while a message is on its way out. */
  get sending(): Promise<unknown> | undefined {
    return this.#sending;
  }

  close(): void {
    this.handler = undefined;
    this.#socket.destroy();
  }

  async #write(id: number, value: unknown): Promise<void> {
    let written = 0;
    let began = performance.now();
    try {
      for (const chunk of chunksOf(id, wireParts(value))) {
        if (this.#socket.destroyed) return;
        this.#socket.write(chunk);
        if (this.#socket.writableLength > BACKLOG_BYTES) await this.#drained();
        if (++written === 1 || performance.now() - began < SLICE_MS) continue;
        await nextTurn();
        began = performance.now();
      }
    } catch (error) {
      if (written > 0) for (const chunk of chunksOf(id, [""].values())) this.#socket.write(chunk);
      throw error;
    }
  }

  #drained(): Promise<unknown> {
    return new Promise((resolve) => this.#socket.write("", resolve));
  }

  #receive(chunk: Buffer): void {
    const began = performance.now();
    this.#split(this.#spare ? Buffer.concat([this.#spare, chunk]) : chunk);
    this.#busyMs += performance.now() - began;
    if (this.#busyMs < SLICE_MS) return;
    this.#busyMs = 0;
    this.#socket.pause();
    setImmediate(() => this.#socket.resume());
  }

  #split(chunk: Buffer): void {
    let at = 0;
    while (this.#frame || chunk.length - at >= HEADER_BYTES) {
      if (!this.#frame) {
        const header = headerAt(chunk, at);
        at += HEADER_BYTES;
        const body = header.binary ? Buffer.alloc(header.length) : Buffer.allocUnsafe(header.length);
        this.#frame = { header, body, filled: 0 };
      }
      const frame = this.#frame;
      const copied = chunk.copy(frame.body, frame.filled, at);
      at += copied;
      frame.filled += copied;
      if (frame.filled < frame.header.length) break;
      this.#frame = undefined;
      this.#take(frame.header, frame.body);
    }
    this.#spare = at < chunk.length ? chunk.subarray(at) : undefined;
  }

  #take({ id, binary, last }: FrameHeader, body: Buffer): void {
    const abandoned = !binary && body.length === 0;
    if (!abandoned && this.#decoder instanceof Decoder) {
      try {
        this.#decoder.push(binary ? new Uint8Array(body.buffer) : body.toString());
      } catch (error) {
        this.#decoder = error as Error;
      }
    }
    if (!last) return;
    const decoder = this.#decoder;
    this.#decoder = new Decoder(this.#options);
    if (abandoned) return;
    if (decoder instanceof Decoder) this.handler?.message(id, decoder.value);
    else this.handler?.unreadable(id, decoder);
  }
}

/** The answer to a call. */
export type Reply = [ok: true, value: unknown] | [ok: false, error: Error];

/** Answers call `id` with what `work` gives or throws, or else with why that can't be copied. */
export async function reply(
  link: Pick<PipeLink, "send">,
  id: number,
  work: () => unknown,
  explain = asError,
): Promise<void> {
  try {
    await link.send(id, [true, await work()]);
  } catch (error) {
    await link.send(id, [false, explain(error)]);
  }
}

/** Anything thrown, as an error that keeps its name, message and code. */
export function asError(thrown: unknown): Error {
  const { name = "Error", message = thrown, code } = Object(thrown);
  return Object.assign(new Error(String(message)), { name: String(name), code });
}
