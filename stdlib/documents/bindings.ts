import type { AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { unlockBinding } from "../calls/unlock/binding.js";
import { isFontName } from "../formats/report/font-name.js";
import { engines } from "./engines.js";

type Api = typeof import("./api.js") & typeof import("../calls/unlock/api.js");

/** What may be paths in an unchecked `font` option. */
function fontPaths(options: unknown): unknown[] {
  const { font } = Object(options);
  return [font, font?.regular, font?.bold];
}

function themePaths(spec: unknown): unknown[] {
  const { theme } = Object(spec);
  return [theme?.logo, ...fontPaths(theme).filter((font) => !isFontName(font))];
}

export function bindings(fs: EnvFs, ctx: AdapterContext): Api {
  const call = engines(fs, ctx);
  /** The pictures in the content of unchecked specs or operations. Markdown is parsed off the host. */
  async function imagePaths(...holders: unknown[]): Promise<unknown[]> {
    const blocks = holders.flatMap((holder) => Object(holder).content).map(Object);
    const texts = blocks.filter(({ markdown }) => typeof markdown === "string" && markdown.includes("!["));
    const inMarkdown = texts.length > 0 ? await call("markdown", "pictures", [texts], []) : [];
    return [...blocks.map(({ image }) => image), ...inMarkdown];
  }
  return {
    describe: (...args) => call("any-document", "describe", args),
    pdf: {
      create: async (...args) =>
        call("pdf-create", "create", args, [
          ...fontPaths(args[1]),
          ...themePaths(args[1]),
          ...(await imagePaths(args[1])),
        ]),
      describe: (...args) => call("pdf-read", "describe", args),
      extractText: (...args) => call("pdf-read", "extractText", args),
      extractTables: (...args) => call("pdf-read", "extractTables", args),
      find: (...args) => call("pdf-read", "find", args),
      redact: (...args) => call("pdf-edit", "redact", args),
      merge: (...args) => call("pdf-edit", "merge", args, Array.isArray(args[0]) ? args[0] : []),
      extractPages: (...args) => call("pdf-edit", "extractPages", args),
      split: (...args) => call("pdf-edit", "split", args),
      setMetadata: (...args) => call("pdf-edit", "setMetadata", args),
      stamp: (...args) => call("pdf-edit", "stamp", args, [args[0], ...fontPaths(args[2])]),
      readForm: (...args) => call("pdf-edit", "readForm", args),
      fillForm: (...args) => call("pdf-edit", "fillForm", args, [args[0], ...fontPaths(args[2])]),
    },
    docx: {
      create: async (...args) =>
        call("docx-edit", "create", args, [
          Object(args[2]).template,
          ...themePaths(args[1]),
          ...(await imagePaths(args[1])),
        ]),
      describe: (...args) => call("docx-read", "describe", args),
      extractText: (...args) => call("docx-read", "extractText", args),
      extractImages: (...args) => call("docx-read", "extractImages", args),
      revisions: (...args) => call("docx-read", "revisions", args),
      edit: async (...args) => call("docx-edit", "edit", args, [args[0], ...(await imagePaths(...[args[1]].flat()))]),
      compare: (...args) => call("docx-edit", "compare", args, args.slice(0, 2)),
      fill: (...args) => call("docx-edit", "fill", args),
      replaceText: (...args) => call("docx-edit", "replaceText", args),
    },
    unlock: unlockBinding(fs, ctx),
  };
}
