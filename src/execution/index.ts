export { type LocalBrowserOptions, localBrowser } from "./browser/index.js";
export { type ClassifierOptions, withClassifier } from "./classifier.js";
export { mountBrowser, mountSandbox } from "./mount.js";
export { type LocalSandboxOptions, localSandbox } from "./sandbox/index.js";
export type {
  BrowserMountOptions,
  ExecutionAdapter,
  ExecutionMount,
  ExecutionMountOptions,
  Operation,
  OperationResult,
} from "./types.js";
