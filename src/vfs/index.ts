export { AccessError, PathError, type PathErrorCode } from "./errors.js";
export { type InMemoryFs, inMemoryFs } from "./memory.js";
export { hasMeta, hasSearch } from "./meta/capabilities.js";
export { fromSnapshot, restore, snapshot } from "./snapshot.js";
export type { Access, Snapshot, Vfs, VfsEntry, VfsStat } from "./types.js";
