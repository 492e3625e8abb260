import { settleLimits } from "../../src/support/options.js";

export interface RenderOptions {
  /** LibreOffice's program, for doc, xls, ppt, rtf and OpenDocument files. By default `soffice`, on the PATH or where macOS installs it. */
  sofficePath?: string;
  /** For one conversion: 120,000 by default. */
  officeTimeoutMs?: number;
  /** The widest page in pixels, unless a script asks for another: 1,600 by default. */
  maxWidth?: number;
  /** The most pages that one call draws: 20 by default. */
  maxPages?: number;
  /** How many copies of LibreOffice may run at once, each with a profile of its own: 2 by default. */
  profilePoolSize?: number;
  /** Converts every Office file to PDF, in place of the built-in viewer and of LibreOffice. */
  convertOffice?(
    bytes: Uint8Array,
    filename: string,
    options: { signal: AbortSignal },
  ): Uint8Array | Promise<Uint8Array>;
}

const LIMITS = { officeTimeoutMs: 120_000, maxWidth: 1600, maxPages: 20, profilePoolSize: 2 };
const TYPES = { sofficePath: "string", convertOffice: "function" } as const;

export type RenderSettings = RenderOptions & typeof LIMITS;

export function settleRenderOptions(options: RenderOptions): RenderSettings {
  const limits = settleLimits("render", { ...options }, { limits: LIMITS, types: TYPES });
  return { ...options, ...limits };
}
