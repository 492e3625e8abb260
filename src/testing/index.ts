export {
  type AdapterAudit,
  type AdapterTestEnv,
  assertAdapterOk,
  auditAdapter,
  createAdapterTestEnv,
  createTestFsHandle,
} from "./adapter-env.js";
