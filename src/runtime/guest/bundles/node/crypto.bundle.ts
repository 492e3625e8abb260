import { asBuffer } from "../../../../support/bytes.js";
import { service } from "../host.js";
import { getRandomValues } from "../random.js";
import { asBytes } from "../values.js";

export { getRandomValues, randomUUID } from "../random.js";

export function randomFillSync<View extends ArrayBufferView>(view: View, offset = 0, size?: number): View {
  const unit = (view as { BYTES_PER_ELEMENT?: number }).BYTES_PER_ELEMENT ?? 1;
  const bytes = asBytes(view, "the array").subarray(
    offset * unit,
    size === undefined ? undefined : (offset + size) * unit,
  );
  bytes.set(service("randomBytes", bytes.length));
  return view;
}

class Hash {
  readonly #algorithm: string;
  readonly #key: Uint8Array | undefined;
  readonly #parts: Uint8Array[] = [];

  constructor(algorithm: string, key?: Uint8Array) {
    this.#algorithm = String(algorithm).toLowerCase().replace(/^sha-/, "sha");
    this.#key = key;
  }

  update(data: unknown, encoding?: string): this {
    this.#parts.push(new Uint8Array(asBytes(data, "the data", encoding)));
    return this;
  }

  digest(encoding?: BufferEncoding | "buffer"): Buffer | string {
    const bytes = this.#parts.length === 1 ? this.#parts[0] : Buffer.concat(this.#parts);
    const digest = asBuffer(service("hash", this.#algorithm, bytes, this.#key));
    return encoding && encoding !== "buffer" ? digest.toString(encoding) : digest;
  }
}

export const createHash = (algorithm: string): Hash => new Hash(algorithm);
export const createHmac = (algorithm: string, key: unknown): Hash => new Hash(algorithm, asBytes(key, "the key"));
export const getHashes = (): string[] => service("hashNames").split(" ");
export const randomBytes = (size: number): Buffer => asBuffer(service("randomBytes", size));

export function hash(algorithm: string, data: unknown, encoding: BufferEncoding | "buffer" = "hex"): Buffer | string {
  return createHash(algorithm).update(data).digest(encoding);
}

export function randomInt(first: number, second?: number): number {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  if (!(max > min)) throw new RangeError(`max must be above min, got ${min} and ${max}`);
  // Twice the bits of any range, so that the remainder has no bias that could be measured.
  const [high = 0n, low = 0n] = getRandomValues(new BigUint64Array(2));
  return min + Number(((high << 64n) | low) % BigInt(max - min));
}
