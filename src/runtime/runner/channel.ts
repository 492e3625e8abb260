import { readSync, writeSync } from "node:fs";
import type { OutputStream } from "../types.js";
import { decode } from "../wire/decode.js";
import { wireParts } from "../wire/encode.js";
import { chunksOf, HEADER_BYTES, headerAt } from "../wire/frames.js";
import { type HostNotice, NOTICE, type WorkerNotice } from "../wire/protocol.js";
import type { WirePart } from "../wire/tokens.js";
import { viewOf } from "./realm.js";

/** A script's unanswered calls sit in the host's memory, so beyond these a new call waits for a reply first. */
const WINDOW_CALLS = 256;
const WINDOW_BYTES = 16 * 1024 * 1024;

/** Each of a run's first prints is sent at once, so none is lost if it then hangs. A torrent goes in batches. */
const PROMPT_PRINTS = 1000;
const BATCH_LENGTH = 16 * 1024;
const BATCH_MS = 10;

/**
 * Arguments enough to fill 16 KB of stack. A script chooses how full the stack is when it calls, and an overflow
 * half-way through a frame would wreck the pipe, so each write first proves that it has this much.
 */
const STACK_PROBE = Array(2048).fill(0);

/** Shared by this worker's runs, one at a time. It holds only what `#from` and `#to` mark out. */
const buffer = Buffer.allocUnsafeSlow(256 * 1024);

function ignore(): void {}

/** A run's pipe, from the worker's side. Everything blocks, and everything throws once the host has closed it. */
export class Channel {
  /** Replies that have come and not been taken, in order of arrival, each with its parts reversed. */
  readonly replies = new Map<number, WirePart[]>();
  /** The size of each call that has no reply yet. */
  readonly unanswered = new Map<number, number>();
  closed = false;
  readonly #fd: number;
  readonly #allocate: (length: number) => Uint8Array;
  #unansweredBytes = 0;
  #lastId = 0;
  #prints = 0;
  #batch = { stream: "stdout" as OutputStream, text: "", sentAt: 0 };
  #from = 0;
  #to = 0;

  /** `allocate` makes the context's own arrays, which bytes are read straight into. */
  constructor(fd: number, allocate: (length: number) => Uint8Array) {
    this.#fd = fd;
    this.#allocate = allocate;
  }

  print(stream: OutputStream, text: string): void {
    const batch = this.#batch;
    if (stream !== batch.stream) this.#flush();
    batch.stream = stream;
    batch.text += text;
    const waited = performance.now() - batch.sentAt;
    if (++this.#prints <= PROMPT_PRINTS || batch.text.length > BATCH_LENGTH || waited > BATCH_MS) this.#flush();
  }

  #flush(): void {
    const { stream, text } = this.#batch;
    if (text === "") return;
    this.#tell(["output", stream, text]);
    this.#batch = { stream, text: "", sentAt: performance.now() };
  }

  #tell(notice: WorkerNotice): void {
    Reflect.apply(ignore, undefined, STACK_PROBE);
    this.#write(NOTICE, [...wireParts(notice)]);
  }

  notify(notice: WorkerNotice): void {
    this.#flush();
    this.#tell(notice);
  }

  call(parts: WirePart[], bytes: number): number {
    this.#flush();
    Reflect.apply(ignore, undefined, STACK_PROBE);
    while (this.unanswered.size >= WINDOW_CALLS || this.#unansweredBytes > WINDOW_BYTES) this.receive();
    this.#write(++this.#lastId, parts);
    this.unanswered.set(this.#lastId, bytes);
    this.#unansweredBytes += bytes;
    return this.#lastId;
  }

  awaitReply(id: number): void {
    while (this.unanswered.has(id)) this.receive();
  }

  awaitNotice<Kind extends HostNotice[0]>(kind: Kind): Extract<HostNotice, [Kind, ...unknown[]]> {
    for (;;) {
      const notice = this.receive();
      if (notice?.[0] === kind) return notice as Extract<HostNotice, [Kind, ...unknown[]]>;
    }
  }

  /** Reads one message. A reply is kept in `replies`, and a notice is returned. */
  receive(): HostNotice | undefined {
    this.#flush();
    return this.#guarded(() => {
      const parts: WirePart[] = [];
      for (;;) {
        this.#need(HEADER_BYTES);
        const { id, length, binary, last } = headerAt(buffer, this.#from);
        this.#from += HEADER_BYTES;
        parts.push(binary ? this.#bytes(length) : this.#text(length));
        if (!last) continue;
        if (id === NOTICE) return decode(parts) as HostNotice;
        // An empty last part withdraws a reply that turned out not to be copyable. An error follows in its place.
        if (parts.at(-1) !== "") this.#keep(id, parts);
        return undefined;
      }
    });
  }

  #keep(id: number, parts: WirePart[]): void {
    this.#unansweredBytes -= this.unanswered.get(id) ?? 0;
    this.unanswered.delete(id);
    this.replies.set(id, parts.reverse());
  }

  #text(length: number): string {
    if (length > buffer.length) return this.#fill(Buffer.allocUnsafe(length)).toString();
    this.#need(length);
    this.#from += length;
    return buffer.toString("utf8", this.#from - length, this.#from);
  }

  #bytes(length: number): Uint8Array {
    const bytes = this.#allocate(length);
    this.#fill(viewOf(bytes));
    return bytes;
  }

  #fill<Bytes extends Uint8Array>(target: Bytes): Bytes {
    let filled = buffer.copy(target, 0, this.#from, this.#to);
    this.#from += filled;
    while (filled < target.length) filled += this.#read(target, filled);
    return target;
  }

  #need(length: number): void {
    if (this.#to - this.#from >= length) return;
    buffer.copyWithin(0, this.#from, this.#to);
    this.#to -= this.#from;
    this.#from = 0;
    while (this.#to < length) this.#to += this.#read(buffer, this.#to);
  }

  #read(target: Uint8Array, at: number): number {
    const count = readSync(this.#fd, target, at, target.length - at, null);
    if (count === 0) throw new Error("the pipe is closed");
    return count;
  }

  #write(id: number, parts: WirePart[]): void {
    this.#guarded(() => {
      for (const chunk of chunksOf(id, parts.values())) {
        for (let at = 0; at < chunk.length; ) at += writeSync(this.#fd, chunk, at);
      }
    });
  }

  /** After a failure part-way through a frame, nothing on the pipe can be trusted. */
  #guarded<Result>(transfer: () => Result): Result {
    if (this.closed) throw new Error("the run has been stopped");
    this.closed = true;
    const result = transfer();
    this.closed = false;
    return result;
  }
}
