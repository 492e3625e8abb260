const ignore = (): void => {};

/** What libraries see as `process`. Scripts can't import it, and none of it comes from the real one. */
export default {
  platform: "linux",
  version: "v20.19.0",
  versions: { node: "20.19.0" },
  release: { name: "node" },
  env: {},
  argv: [],
  cwd: (): string => "/",
  nextTick: (run: (...args: unknown[]) => void, ...args: unknown[]): void => queueMicrotask(() => run(...args)),
  emitWarning: ignore,
  on: ignore,
  once: ignore,
};
