// What a script gets for `import sharp from "sharp"`. It runs inside the script's context.
import { Buffer } from "node:buffer";
import { Duplex } from "node:stream";
import { ABSENT_METHODS, type Chain, type ChainResult, isPlainObject, METHODS } from "./chain.js";

/** sharp's constants, which the build copies from the real one. */
declare const SHARP_CONSTANTS: object;

const host: {
  call(operation: string, args: unknown[]): Promise<unknown>;
  guard(promise: Promise<unknown>, label: string): Promise<unknown>;
  fail(error: unknown): void;
} = require("workbench:host");

type Callback = (error: unknown, ...results: unknown[]) => void;
interface Result {
  data: Buffer;
  info: object;
}

/** A copy of nested objects and arrays, with `change` applied to everything else. */
function mapped<Value>(value: Value, change: (leaf: unknown) => unknown = (leaf) => leaf): Value {
  if (Array.isArray(value)) return value.map((item) => mapped(item, change)) as Value;
  if (!isPlainObject(value)) return change(value) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapped(item, change)])) as Value;
}

function asBuffer(leaf: unknown): unknown {
  return leaf instanceof Uint8Array ? Buffer.from(leaf.buffer, leaf.byteOffset, leaf.byteLength) : leaf;
}

/** sharp reads options as they are given, so a script may change them afterwards. */
function recorded(args: unknown[]): unknown[] {
  const refuse = (value: unknown): void => {
    if (value instanceof Pipeline) throw new TypeError("an input is a path or a Buffer: await that image's toBuffer()");
    if (value instanceof Promise)
      throw new TypeError("sharp was given a promise. Put await before the call that made it");
    if (Array.isArray(value) || isPlainObject(value)) Object.values(value).forEach(refuse);
  };
  refuse(args);
  return mapped(args);
}

class Pipeline extends Duplex {
  #input: unknown[];
  #steps: Chain["steps"] = [];
  /** Set when the image is to be written to this stream. Clones share it. */
  #streamed: Promise<Buffer> | undefined;
  #chunks: Buffer[] = [];
  #reading = false;

  constructor(args: unknown[]) {
    super();
    if (args.length > 0 && (args[0] ?? undefined) === undefined)
      throw new Error(`Invalid input: sharp was given ${args[0]}`);
    this.#input = recorded(args);
    const [first] = args;
    if (args.length === 0 || (args.length === 1 && isPlainObject(first) && !first.create && !first.text)) {
      this.#streamed = new Promise((resolve) => this.once("finish", () => resolve(Buffer.concat(this.#chunks))));
    }
  }

  static {
    const define = (name: string, value: unknown): void => void Object.assign(Pipeline.prototype, { [name]: value });
    for (const name of METHODS) {
      define(name, function (this: Pipeline, ...args: unknown[]): Pipeline {
        this.#steps.push([name, recorded(args)]);
        return this;
      });
    }
    for (const name of ABSENT_METHODS) {
      define(name, () => {
        throw new Error(`sharp's ${name}() is not available here. Write JPEG, PNG, WebP, AVIF, TIFF or GIF.`);
      });
    }
  }

  async #run(finish: Chain["finish"], output?: string): Promise<Result> {
    const steps = [...this.#steps];
    const input = this.#streamed ? [await this.#streamed, ...this.#input] : this.#input;
    const chain: Chain = { input, steps, finish, output };
    try {
      return mapped((await host.call("adapter", ["images", ["_sharp"], [chain]])) as ChainResult, asBuffer) as Result;
    } catch (error) {
      (error as Error).message = (error as Error).message.replace(/^env:images\._sharp/, "sharp");
      throw error;
    }
  }

  /** A promise of the first value, or with a callback, all of them to it. */
  #answer(label: string, work: Promise<unknown[]>, callback: unknown): unknown {
    if (typeof callback !== "function")
      return host.guard(
        work.then(([value]) => value),
        `sharp(…).${label}()`,
      );
    const done = callback as Callback;
    work.then((values) => done(null, ...values), done).catch(host.fail);
    return this;
  }

  metadata(callback?: Callback): unknown {
    return this.#answer(
      "metadata",
      this.#run("metadata").then(({ info }) => [info]),
      callback,
    );
  }

  stats(callback?: Callback): unknown {
    return this.#answer(
      "stats",
      this.#run("stats").then(({ info }) => [info]),
      callback,
    );
  }

  toFile(path: unknown, callback?: Callback): unknown {
    const work =
      typeof path === "string" ? this.#run("toFile", path) : Promise.reject(new Error("Missing output file path"));
    return this.#answer(
      "toFile",
      work.then(({ info }) => [info]),
      callback,
    );
  }

  toBuffer(options?: Callback | { resolveWithObject?: boolean }, callback?: Callback): unknown {
    const done = typeof options === "function" ? options : callback;
    const whole = !done && typeof options === "object" && options?.resolveWithObject;
    return this.#answer(
      "toBuffer",
      this.#run("toBuffer").then((result) => (whole ? [result] : [result.data, result.info])),
      done,
    );
  }

  toUint8Array(): unknown {
    const work = this.#run("toBuffer").then(({ data, info }) => [{ data: new Uint8Array(data), info }]);
    return this.#answer("toUint8Array", work, undefined);
  }

  clone(): Pipeline {
    const copy = new Pipeline(this.#input);
    copy.#steps = [...this.#steps];
    copy.#streamed = this.#streamed;
    return copy;
  }

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
    this.#chunks.push(chunk);
    done(this.#streamed ? undefined : new Error("Unexpected data on Writable Stream"));
  }

  override _read(): void {
    if (this.#reading) return;
    this.#reading = true;
    const emit = ({ data, info }: Result): void => {
      this.emit("info", info);
      this.push(data);
      this.push(null);
    };
    this.#run("toBuffer")
      .then(emit, (error) => this.destroy(error))
      .catch(host.fail);
  }
}

function sharp(...args: unknown[]): Pipeline {
  return new Pipeline(args);
}

// The engine is shared, so a script can't tune it. These answer as sharp does, and change nothing.
const tuning = { cache: (): object => ({}), concurrency: (): number => 1, simd: (): boolean => true };

export default Object.assign(sharp, SHARP_CONSTANTS, tuning, { prototype: Pipeline.prototype });
