export type { SaveNotice } from "../src/vfs/keeper.js";
export { StoreError, type StoreErrorCode } from "./errors.js";
export { foundryDataEnvironmentPersistence } from "./foundry-data.js";
export { listWorkspaces } from "./list.js";
export { directoryPersistence, type PersistenceOptions, s3Persistence } from "./stored.js";
export { directoryStore } from "./stores/directory.js";
export { type S3StoreOptions, s3Store } from "./stores/s3.js";
export type { ObjectStore } from "./stores/store.js";
export type { Persistence, PersistenceContext, PersistenceScope } from "./types.js";
export {
  openWorkspace,
  type Workspace,
  type WorkspaceOptions,
  type WorkspaceVersion,
} from "./workspace.js";
