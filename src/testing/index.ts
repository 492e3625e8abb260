export {
  type AdapterAudit,
  type AdapterTestEnv,
  assertAdapterOk,
  auditAdapter,
  createAdapterTestEnv,
  createTestFsHandle,
} from "./adapter-env.js";
export type { TurnAgent, TurnOptions, TurnResult } from "./foundry-types.js";
export { runFoundryTurn } from "./run-foundry-turn.js";
export {
  type Script,
  type ScriptedCall,
  type ScriptedModel,
  type ScriptedResult,
  scriptedModel,
} from "./scripted-model.js";
export { ConformanceError, runVfsConformance } from "./vfs-conformance.js";
