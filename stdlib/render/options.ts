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
/** The longest delay that a timer takes. */
const LARGEST = 2 ** 31 - 1;

export type Settings = RenderOptions & typeof DEFAULTS;

export function settle(options: RenderOptions): Settings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const names = Object.keys({ ...DEFAULTS, ...TYPES });
  for (const [name, value] of given) {
    if (!names.includes(name)) throw new TypeError(`render() has no option "${name}". It takes: ${names.join(", ")}.`);
    const type = TYPES[name];
    if (type ? typeof value === type : Number.isInteger(value) && value > 0 && value <= LARGEST) continue;
    throw new TypeError(
      `render()'s ${name} must be a ${type ?? `whole number from 1 to ${LARGEST}`}, got ${JSON.stringify(value)}`,
    );
  }
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}
