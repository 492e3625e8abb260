import { readFileSync } from "node:fs";
import { fontkit } from "./lazy-fontkit.js";

const openSync = (path: string, name?: string): unknown => fontkit.create(readFileSync(path), name);

export default { create: fontkit.create, openSync, open: async (path: string, name?: string) => openSync(path, name) };
