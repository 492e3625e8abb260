import assertTypes from "../../runtime/guest/bundles/env/assert-api.d.ts?raw";
import fsTypes from "../../runtime/guest/bundles/env/fs-api.d.ts?raw";
import stdTypes from "../../runtime/guest/bundles/env/std-api.d.ts?raw";
import type { Adapter } from "../types.js";
import assertDocs from "./assert.md?raw";
import fsDocs from "./fs.md?raw";
import stdDocs from "./std.md?raw";

/** What the model reads in `/std` about the modules that are always there. */
export const BUILTIN_DOCS: ReadonlyArray<Pick<Adapter, "name" | "description" | "types" | "docs" | "skills">> = [
  { name: "fs", description: "Read, write, list and move files (node:fs works too)", types: fsTypes, docs: fsDocs },
  { name: "std", description: "Parse and write CSV and JSON; text and byte helpers", types: stdTypes, docs: stdDocs },
  { name: "assert", description: "Checks for *.test.js scripts", types: assertTypes, docs: assertDocs },
];
