// A document names fonts that a server seldom has. Their twins have the same widths, so lines break where Office's do.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createCanvas, GlobalFonts, type SKRSContext2D } from "@napi-rs/canvas";
import { FONT_FAMILY, fontFile, OPTIONAL_FONTS, optionalFontFile } from "../../formats/fonts/files.js";

/** Each is the package `@fontsource/<name>`. It also stands for the fonts that are merely like it. */
const TWINS = Object.entries({
  carlito: /^(calibri( light)?|carlito|aptos narrow)$/,
  arimo: /^(arial|helvetica( neue)?|arimo|liberation sans|aptos( display)?|sans-serif|system-ui)$/,
  caladea: /^(cambria|caladea)$/,
  tinos: /^(times( new roman)?|tinos|liberation serif|serif)$/,
  cousine: /^(courier( new)?|cousine|liberation mono|consolas|monospace)$/,
});
/** A twin has a file for each. */
const ALPHABETS = ["latin", "latin-ext", "vietnamese", "cyrillic", "greek", "hebrew"];
const GENERIC = /^(sans-serif|serif|monospace|system-ui)$/;
const FAMILIES = /(?<=\d(?:px|pt)\s+)\S.*$/;
const BEYOND_ASCII = /[^ -~\s\p{C}\p{M}\p{Default_Ignorable_Code_Point}]/gu;
/** No font has it. */
const UNASSIGNED = "\u{10fffd}";

const { resolve } = createRequire(import.meta.url);
const twins = new Map<string, string[]>();
const lists = new Map<string, string>();
const unloaded = new Set(OPTIONAL_FONTS);
/** The characters beyond ASCII that were drawn since they were last asked for, each with its font. */
const drawn = new Map<string, string>();

function loadTwin(twin: string): string[] {
  const folder = join(dirname(resolve(`@fontsource/${twin}/package.json`)), "files");
  return ALPHABETS.flatMap((alphabet) => {
    const family = `${twin}-${alphabet}`;
    if (!existsSync(join(folder, `${family}-400-normal.woff2`))) return [];
    for (const weight of [400, 700]) {
      for (const style of ["normal", "italic"] as const)
        GlobalFonts.registerFromPath(join(folder, `${family}-${weight}-${style}.woff2`), family, { weight, style });
    }
    return `"${family}"`;
  });
}

function twinOf(name: string): string[] {
  const [twin] = TWINS.find(([, names]) => names.test(name)) ?? [];
  if (twin && !twins.has(twin)) twins.set(twin, loadTwin(twin));
  return twins.get(twin ?? "") ?? [];
}

/** A CSS list of families, with the first twin that fits after the host's own copy, and our other fonts at the end. */
function withTwin(list: string): string {
  const families = list.match(/"[^"]*"|'[^']*'|[^,\s][^,]*/g) ?? [];
  const names = families.map((family) => family.replace(/["']/g, "").trim().toLowerCase());
  const at = names.findIndex((name) => TWINS.some(([, known]) => known.test(name)));
  const place = at === -1 ? families.length : at + Number(!GENERIC.test(names[at] ?? ""));
  const ours = [FONT_FAMILY, ...OPTIONAL_FONTS.map(({ family }) => family)].map((family) => `"${family}"`);
  return [...families.toSpliced(place, 0, ...twinOf(names[at] ?? "sans-serif")), ...ours].join(", ");
}

/** The optional fonts are large, so each waits for text that needs it. True if one was loaded. */
function loadFor(text: string): boolean {
  const needed = [...unloaded].filter(({ covers }) => covers.test(text));
  for (const font of needed) {
    unloaded.delete(font);
    for (const style of ["regular", "bold"] as const) {
      const file = optionalFontFile(font, style);
      if (file) GlobalFonts.registerFromPath(file, font.family, { weight: style === "bold" ? 700 : 400 });
    }
  }
  return needed.length > 0;
}

/** Makes every canvas of this thread fall back on our fonts. */
export function supplyFonts(): void {
  GlobalFonts.loadFontsFromDir(dirname(fontFile("regular")));
  const prototype: SKRSContext2D = Object.getPrototypeOf(createCanvas(1, 1).getContext("2d"));
  const { get, set } = Object.getOwnPropertyDescriptor(prototype, "font") as Required<PropertyDescriptor>;
  Object.defineProperty(prototype, "font", {
    get,
    set(font: string): void {
      const supplied = font.replace(FAMILIES, (list) => {
        // The library also sets a font that it has read back.
        if (!lists.has(list)) lists.set(list, list.includes("-latin") ? list : withTwin(list));
        return lists.get(list) as string;
      });
      set.call(this, supplied);
    },
  });
  for (const name of ["measureText", "fillText"] as const) {
    const native = prototype[name] as (...args: unknown[]) => unknown;
    const method = function (this: SKRSContext2D, text: unknown, ...rest: unknown[]): unknown {
      const characters = String(text).match(BEYOND_ASCII);
      if (characters && loadFor(characters.join(""))) set.call(this, this.font);
      if (characters && name === "fillText") for (const character of characters) drawn.set(character, this.font);
      return native.call(this, text, ...rest);
    };
    Object.assign(prototype, { [name]: method });
  }
}

/** The characters that came out as a box, or as nothing, since this was last called. */
export function takeMissing(): string[] {
  const context = createCanvas(1, 1).getContext("2d");
  const shapeOf = (character: string): string => {
    const size = context.measureText(character);
    const across = [size.width, size.actualBoundingBoxLeft, size.actualBoundingBoxRight];
    return [...across, size.actualBoundingBoxAscent, size.actualBoundingBoxDescent].join();
  };
  const missing = [...drawn].filter(([character, font]) => {
    // At a small size, rounding makes different shapes measure the same.
    context.font = `1000px ${FAMILIES.exec(font)?.[0]}`;
    return shapeOf(character) === shapeOf(UNASSIGNED);
  });
  drawn.clear();
  return missing.map(([character]) => character);
}
