import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { WorkbenchError } from "../../../../src/support/errors.js";
import { OPTIONAL_FONTS, optionalFontFile } from "../../fonts/files.js";

interface Runtime {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  addFunction(callback: (...args: number[]) => unknown, signature: string): number;
  wasmExports: { malloc(size: number): number; free(pointer: number): void };
}

/** Room for the most that PDFium writes through pointers at once: a character's boxes and origin. */
export const SCRATCH_BYTES = 64;
/** Windows character sets, and the script whose optional font stands in for each. */
const CHARSET_SAMPLES: Readonly<Record<number, string>> = { 128: "あ", 129: "한", 134: "中", 136: "中" };

/** PDFium's C functions, and the memory through which they take and give values. */
export class Pdfium {
  readonly c: WrappedPdfiumModule;
  /** The same without their wrappers, for loops over characters. They take and give numbers only. */
  readonly bare: WrappedPdfiumModule;
  /** Its heaps are replaced when memory grows, so read them afresh after each call. */
  readonly runtime: Runtime;
  /** An address for results, which lasts until the next call. */
  readonly scratch: number;

  constructor(module: WrappedPdfiumModule) {
    this.c = module;
    this.runtime = module.pdfium as unknown as Runtime;
    this.bare = this.runtime.wasmExports as WrappedPdfiumModule & Runtime["wasmExports"];
    this.scratch = this.allocate(SCRATCH_BYTES);
  }

  allocate(size: number): number {
    const pointer = this.runtime.wasmExports.malloc(size);
    if (!pointer) throw new RangeError(`the PDF engine has no room for ${size} bytes`);
    return pointer;
  }

  free(pointer: number): void {
    this.runtime.wasmExports.free(pointer);
  }

  /** The numbers that `call` writes to the address that it is given. */
  read(heap: "HEAPU32" | "HEAPF32" | "HEAPF64", count: number, call: (address: number) => unknown): number[] {
    this.runtime.HEAPU8.fill(0, this.scratch, this.scratch + SCRATCH_BYTES);
    call(this.scratch);
    const numbers = this.runtime[heap];
    const first = this.scratch / numbers.BYTES_PER_ELEMENT;
    const result: number[] = [];
    for (let index = first; index < first + count; index++) result.push(numbers[index] as number);
    return result;
  }

  /** The text from a function that fills a buffer and returns the length that it needs. */
  text(call: (buffer: number, length: number) => number, encoding: "utf16le" | "latin1" = "utf16le"): string {
    const length = call(0, 0);
    if (length <= 0) return "";
    const buffer = this.allocate(length);
    call(buffer, length);
    const text = Buffer.from(this.runtime.HEAPU8.subarray(buffer, buffer + length)).toString(encoding);
    this.free(buffer);
    return text.endsWith("\0") ? text.slice(0, -1) : text;
  }
}

/** Lets a page that names a CJK font without embedding it be drawn, if an optional font is installed. */
function offerOptionalFonts(engine: Pdfium): void {
  const { runtime } = engine;
  const files = OPTIONAL_FONTS.map((font) => optionalFontFile(font, "regular"));
  const mapFont = (_self = 0, _weight = 0, _italic = 0, charset = 0): number =>
    1 + OPTIONAL_FONTS.findIndex((font, at) => files[at] && font.covers.test(CHARSET_SAMPLES[charset] ?? ""));
  const getFontData = (_self = 0, handle = 0, table = 0, buffer = 0, size = 0): number => {
    if (table !== 0) return 0;
    const bytes = readFileSync(files[handle - 1] as string);
    if (buffer && size >= bytes.length) runtime.HEAPU8.set(bytes, buffer);
    return bytes.length;
  };
  // An FPDF_SYSFONTINFO: its version, then eight callbacks, of which only MapFont and GetFontData are needed.
  const [map, get] = [runtime.addFunction(mapFont, "iiiiiiii"), runtime.addFunction(getFontData, "iiiiii")];
  const fields = [1, 0, 0, map, 0, get, 0, 0, 0];
  const info = engine.allocate(4 * fields.length);
  runtime.HEAPU32.set(fields, info / 4);
  engine.c.FPDF_SetSystemFontInfo(info);
}

async function start(): Promise<Pdfium> {
  const file = readFileSync(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm"));
  const engine = new Pdfium(await init({ wasmBinary: file }));
  engine.c.PDFiumExt_Init();
  offerOptionalFonts(engine);
  return engine;
}

let started: Promise<Pdfium> | undefined;

export class PdfiumFailure extends WorkbenchError {}

/** Why a document could not be opened, as `FPDF_GetLastError` gives it. */
export const LOAD_ERRORS = { password: 4, security: 5 } as const;

/** Opens a document for as long as `use` takes. Its handle is 0 if PDFium refused it. */
export async function withHandle<Result>(
  bytes: Uint8Array,
  password: string,
  use: (engine: Pdfium, handle: number) => Result | Promise<Result>,
): Promise<Result> {
  started ??= start();
  const engine = await started;
  const data = engine.allocate(bytes.length + 1);
  let handle = 0;
  try {
    engine.runtime.HEAPU8.set(bytes, data);
    handle = engine.c.FPDF_LoadMemDocument(data, bytes.length, password);
    return await use(engine, handle);
  } catch (error) {
    if ((error as Error).name !== "RuntimeError") throw error;
    // After a trap its memory can't be trusted, so the next file gets a new instance.
    started = undefined;
    throw new PdfiumFailure("the PDF engine ran out of memory or failed on it", { cause: error });
  } finally {
    if (started && handle) engine.c.FPDF_CloseDocument(handle);
    if (started) engine.free(data);
  }
}
