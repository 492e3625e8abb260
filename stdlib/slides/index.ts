import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter, AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { callEngine } from "../calls/engine-call.js";
import { tieOut } from "../calls/tie-out.js";
import { UNLOCK_TYPES, unlockBinding } from "../calls/unlock/binding.js";
import { validated } from "../calls/validated.js";
import { withChartType } from "../formats/charts/types.js";
import { ooxmlKind } from "../formats/opc/kind.js";
import { pptxgenjsLibrary } from "../libraries/index.js";
import types from "./api.d.ts?raw";
import type * as Api from "./api.js";
import docs from "./README.md?raw";
import boardDeck from "./skills/board-deck.md?raw";
import customDeck from "./skills/custom-deck.md?raw";
import updateDeck from "./skills/update-deck.md?raw";

type Reader = typeof import("./slides-read.offload.js");

/** Apart, so that reading a deck loads no font or image library. */
const READER = new URL("./slides-read.offload.js", import.meta.url);
const WRITER = new URL("./slides-write.offload.js", import.meta.url);
const LIBRARY_TYPES = `/** The pptxgenjs 4 library's own, for what a spec can't say. */\nexport { default as PptxGenJS } from "pptxgenjs";\n`;

function reader<Name extends keyof Reader>(name: Name, fs: EnvFs, ctx: AdapterContext) {
  return (...args: unknown[]): Promise<ReturnType<Reader[Name]>["result"]> => callEngine(fs, ctx, READER, name, args);
}

/** What may be pictures' paths in an unchecked list of slides or operations. */
function imagePaths(list: unknown): unknown[] {
  return Array.isArray(list) ? list.map((each) => each?.image) : [];
}

/**
 * `env:slides`: writes, reads, edits and checks PowerPoint decks, and lets scripts import pptxgenjs.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [slides()] });
 */
export function slides(): Adapter {
  return defineAdapter({
    name: "slides",
    description: "Writes, reads and edits PowerPoint decks, with tables and charts",
    types: `${withChartType(types)}\n${UNLOCK_TYPES}\n${LIBRARY_TYPES}`,
    docs,
    skills: [
      { name: "board-deck", summary: "Write a deck with headline figures, a chart and a table", body: boardDeck },
      { name: "custom-deck", summary: "Only for a layout that board-deck can't give: pptxgenjs", body: customDeck },
      { name: "update-deck", summary: "Update last quarter's deck: figures, charts, slides", body: updateDeck },
    ],
    handles: { extensions: [".pptx", ".pptm", ".ppsx", ".potx"], detect: (bytes) => ooxmlKind(bytes) === "pptx" },
    repeatable: true,
    libraries: [pptxgenjsLibrary],
    reexports: { PptxGenJS: { library: "pptxgenjs" } },
    create: (fs, ctx) =>
      ({
        create: (...args) =>
          callEngine(fs, ctx, WRITER, "create", args, [
            Object(args[2]).template,
            ...imagePaths(Object(args[0]).slides),
          ]),
        edit: (...args) => callEngine(fs, ctx, WRITER, "edit", args, [args[0], ...imagePaths(args[1])]),
        describe: reader("describe", fs, ctx),
        extract: reader("extract", fs, ctx),
        outline: reader("outline", fs, ctx),
        replaceText: (...args) => callEngine(fs, ctx, WRITER, "replaceText", args),
        unlock: unlockBinding(fs, ctx),
      }) satisfies typeof Api & typeof import("../calls/unlock/api.js"),
    text: (path, fs, ctx) => reader("sections", fs, ctx)(path),
    tieOut,
    check: validated((path, fs, ctx) => reader("check", fs, ctx)(path)),
  });
}
