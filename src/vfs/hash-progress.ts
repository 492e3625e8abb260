// SHA-256 (FIPS 180-4) that can be stored part-way and taken up again, which node:crypto can't. With it an append
// finds a file's new hash from the new bytes alone.

const BLOCK_BYTES = 64;
const STATE_BYTES = 32;

/** The first 32 bits of the fractions of a root of each of the first primes, as the standard defines its constants. */
function rootFractions(count: number, root: (prime: number) => number): Int32Array {
  const primes: number[] = [];
  for (let n = 2; primes.length < count; n++) if (primes.every((prime) => n % prime !== 0)) primes.push(n);
  return Int32Array.from(primes, (prime) => Math.floor((root(prime) % 1) * 2 ** 32));
}

const FIRST_STATE = rootFractions(8, Math.sqrt);
const ROUND_CONSTANTS = rootFractions(64, Math.cbrt);
const schedule = new Int32Array(64);

/** The hash of a file's first `size` bytes, before its padding. It never changes. */
export class HashProgress {
  static readonly NONE: HashProgress = new HashProgress(0, FIRST_STATE, new Uint8Array());
  readonly size: number;
  private readonly state: Int32Array;
  /** The bytes after the last whole block. */
  private readonly rest: Uint8Array;

  private constructor(size: number, state: Int32Array, rest: Uint8Array) {
    this.size = size;
    this.state = state;
    this.rest = rest;
  }

  /** From what `stateInHex` gave, and at least the last 63 bytes that it had taken in. */
  static resumed(size: number, stateInHex: string, end: Uint8Array): HashProgress {
    const bytes = Buffer.from(stateInHex, "hex");
    const state = FIRST_STATE.map((_word, at) => bytes.readInt32BE(at * 4));
    return new HashProgress(size, state, end.subarray(end.length - (size % BLOCK_BYTES)));
  }

  get stateInHex(): string {
    const bytes = Buffer.alloc(STATE_BYTES);
    for (const [at, word] of this.state.entries()) bytes.writeInt32BE(word, at * 4);
    return bytes.toString("hex");
  }

  /** A megabyte takes about ten milliseconds. */
  after(more: Uint8Array): HashProgress {
    const bytes = this.rest.length > 0 ? Buffer.concat([this.rest, more]) : more;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const state = this.state.slice();
    const whole = bytes.length - (bytes.length % BLOCK_BYTES);
    for (let at = 0; at < whole; at += BLOCK_BYTES) takeBlock(state, view, at);
    return new HashProgress(this.size + more.length, state, new Uint8Array(bytes.subarray(whole)));
  }

  digest(): string {
    const padding = Buffer.alloc(BLOCK_BYTES - ((this.size + 8) % BLOCK_BYTES) + 8);
    padding[0] = 0x80;
    padding.writeBigUInt64BE(BigInt(this.size) * 8n, padding.length - 8);
    return this.after(padding).stateInHex;
  }
}

const rotated = (word: number, bits: number): number => (word >>> bits) | (word << (32 - bits));

function takeBlock(state: Int32Array, view: DataView, offset: number): void {
  const w = schedule;
  for (let i = 0; i < 16; i++) w[i] = view.getInt32(offset + i * 4);
  for (let i = 16; i < 64; i++) {
    const x = w[i - 15] as number;
    const y = w[i - 2] as number;
    const mixed = ((rotated(x, 7) ^ rotated(x, 18) ^ (x >>> 3)) + (rotated(y, 17) ^ rotated(y, 19) ^ (y >>> 10))) | 0;
    w[i] = (((mixed + (w[i - 16] as number)) | 0) + (w[i - 7] as number)) | 0;
  }
  let a = state[0] as number;
  let b = state[1] as number;
  let c = state[2] as number;
  let d = state[3] as number;
  let e = state[4] as number;
  let f = state[5] as number;
  let g = state[6] as number;
  let h = state[7] as number;
  for (let i = 0; i < 64; i++) {
    const added = ((ROUND_CONSTANTS[i] as number) + (w[i] as number)) | 0;
    const first = (h + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + (g ^ (e & (f ^ g))) + added) | 0;
    const second = ((rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) | (c & (a | b)))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + first) | 0;
    d = c;
    c = b;
    b = a;
    a = (first + second) | 0;
  }
  state[0] = (state[0] as number) + a;
  state[1] = (state[1] as number) + b;
  state[2] = (state[2] as number) + c;
  state[3] = (state[3] as number) + d;
  state[4] = (state[4] as number) + e;
  state[5] = (state[5] as number) + f;
  state[6] = (state[6] as number) + g;
  state[7] = (state[7] as number) + h;
}
