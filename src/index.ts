export { defineAdapter } from "./modules/define-adapter.js";
export type {
  Adapter,
  AdapterContext,
  FileMatch,
  Finding,
  Library,
  Recipe,
  TextSection,
} from "./modules/types.js";
export { AccessError, PathError } from "./vfs/errors.js";
export { matchGlob } from "./vfs/glob.js";
export { normalizePath } from "./vfs/paths.js";
export { decodeText } from "./vfs/text.js";
export type { Snapshot, Vfs } from "./vfs/types.js";
export type { EnvFs } from "./workspace/env-fs.js";
export { DEFAULT_LIMITS, EnvLimitError, type Limits } from "./workspace/limits.js";
