import { encodings, plainUtf8 } from "../decode.js";
import { service } from "../host.js";
import { asBytes, isUtf8Label } from "../values.js";

export { decodeText } from "../decode.js";

type FullDecoder = InstanceType<ReturnType<typeof encodings>["TextDecoder"]>;

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text: unknown = ""): Uint8Array {
    return service("encode", `${text}`, "utf8");
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    const bytes = this.encode(text.slice(0, target.length + 1));
    let written = Math.min(bytes.length, target.length);
    while (((bytes[written] ?? 0) & 0xc0) === 0x80) written--;
    const whole = bytes.subarray(0, written);
    target.set(whole);
    return { read: service("decode", whole, "utf8").length, written };
  }
}

/** Decodes whole, valid UTF-8 natively, and hands everything else to a complete decoder. */
export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #full: FullDecoder | undefined;

  constructor(label = "utf-8", options: { fatal?: boolean; ignoreBOM?: boolean } = {}) {
    if (!isUtf8Label(label)) this.#full = new (encodings().TextDecoder)(label, options);
    this.encoding = this.#full?.encoding ?? "utf-8";
    this.fatal = Boolean(options.fatal);
    this.ignoreBOM = Boolean(options.ignoreBOM);
  }

  decode(input: unknown = new Uint8Array(), options: { stream?: boolean } = {}): string {
    const bytes = asBytes(input, "the input");
    if (!this.#full && !options.stream) {
      const text = this.ignoreBOM ? service("strictUtf8", bytes) : plainUtf8(bytes);
      if (text !== null) return text;
    }
    this.#full ??= new (encodings().TextDecoder)(this.encoding, { fatal: this.fatal, ignoreBOM: this.ignoreBOM });
    return this.#full.decode(bytes, options);
  }
}
