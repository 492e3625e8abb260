export { AccessError, PathError, type PathErrorCode } from "../support/errors.js";
export { withAccess } from "./access/index.js";
export type { AccessPolicy, AccessRule } from "./access/policy.js";
export { type HostDirectoryFs, type HostDirectoryOptions, hostDirectory, type PendingChanges } from "./host/index.js";
export { type InMemoryFs, inMemoryFs } from "./memory.js";
export { hasMeta, hasSearch } from "./meta/capabilities.js";
export { type MetaOptions, withMeta } from "./meta/index.js";
export type {
  Embedder,
  FileMeta,
  Link,
  Metadata,
  MetaMethods,
  Provenance,
  SearchHit,
  SearchMethods,
  SearchOptions,
} from "./meta/types.js";
export { mountFs } from "./mount/index.js";
export type { MountSpec } from "./mount/table.js";
export { PartialWriteError } from "./partial.js";
export { type CachedRemoteFs, type CachedRemoteOptions, cachedRemote } from "./remote.js";
export type { RemoteStore } from "./remote-files.js";
export { fromSnapshot, restore, snapshot } from "./snapshot.js";
export type { Access, Snapshot, Vfs, VfsEntry, VfsStat } from "./types.js";
