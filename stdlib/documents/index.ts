import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import types from "./api.d.ts?raw";
import { bindings } from "./bindings.js";
import docs from "./README.md?raw";
import brief from "./skills/brief.md?raw";

/**
 * `env:documents`: writes, reads, edits and checks PDFs and Word files.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [documents()] });
 */
export function documents(): Adapter {
  return defineAdapter({
    name: "documents",
    description: "Writes PDF and Word files from one spec, with tables and charts; reads their text; edits them",
    types,
    docs,
    skills: [{ name: "pdf-brief", summary: "Write a PDF or Word brief with a table and a chart", body: brief }],
    repeatable: true,
    create: bindings,
  });
}
