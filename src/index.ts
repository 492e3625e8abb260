export { createWorkingEnvironment } from "./environment/create.js";
export type { EnvironmentOptions, ExecutionOptions, ProgressEvent } from "./environment/options.js";
export {
  createSessionManager,
  type SessionManager,
  type SessionManagerOptions,
} from "./environment/session-manager.js";
export type { RunResult, WorkingEnvironment } from "./environment/types.js";
export { defineRepl } from "./foundry/define-repl.js";
export { defineWorkingEnvironment, type Workbench } from "./foundry/define-working-environment.js";
export type { Assembly, Upload, WorkbenchSpec } from "./foundry/types.js";
export { type MountOptions, mountWorkingEnvironment } from "./glove/mount.js";
export { defineAdapter } from "./modules/define-adapter.js";
export { defineLibrary } from "./modules/define-library.js";
export { defineTools, type ToolFunction } from "./modules/define-tools.js";
export type { InstalledSkill, SkillSource } from "./modules/skills.js";
export type { Adapter, AdapterContext, FileMatch, Library, OriginalFile, Recipe } from "./modules/types.js";
export { ScriptError } from "./scripts/errors.js";
export { AccessError, PathError, WorkbenchError } from "./support/errors.js";
export type { Finding, TextSection } from "./support/findings.js";
export { decodeText } from "./support/text.js";
export type { Presentation, Vision, Waiver } from "./verbs/context.js";
export type { Tool, ToolResult, VerbEvent } from "./verbs/types.js";
export { matchGlob } from "./vfs/glob.js";
export { normalizePath } from "./vfs/paths.js";
export { fromSnapshot } from "./vfs/snapshot.js";
export type { Snapshot, Vfs } from "./vfs/types.js";
export type { EnvFs } from "./workspace/env-fs.js";
export { safeName } from "./workspace/inbox.js";
export { DEFAULT_LIMITS, EnvLimitError, type Limits } from "./workspace/limits.js";
export type { FileProvenance } from "./workspace/provenance.js";
