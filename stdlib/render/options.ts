import { settleOptions } from "../shared/options.js";

export interface RenderOptions {
  /** LibreOffice's program. By default `soffice`, on the PATH or where macOS installs it. */
  sofficePath?: string;
  /** For one conversion: 120,000 by default. */
  officeTimeoutMs?: number;
  /** The widest page in pixels, unless a script asks for another: 1,600 by default. */
  maxWidth?: number;
  /** The most pages that one call draws: 20 by default. */
  maxPages?: number;
  /** How many copies of LibreOffice may run at once, each with a profile of its own: 2 by default. */
  profilePoolSize?: number;
  /** Converts an Office file to PDF in place of LibreOffice. */
  convertOffice?(
    bytes: Uint8Array,
    filename: string,
    options: { signal: AbortSignal },
  ): Uint8Array | Promise<Uint8Array>;
  /** With no converter, draws a pptx file as a sketch. True by default. */
  schematicFallback?: boolean;
}

const DEFAULTS = {
  officeTimeoutMs: 120_000,
  maxWidth: 1600,
  maxPages: 20,
  profilePoolSize: 2,
  schematicFallback: true,
};
const TYPES: Readonly<Record<string, string>> = {
  sofficePath: "string",
  convertOffice: "function",
  schematicFallback: "boolean",
};

export type Settings = RenderOptions & typeof DEFAULTS;

export function settle(options: RenderOptions): Settings {
  return settleOptions("render", options, DEFAULTS, TYPES);
}
