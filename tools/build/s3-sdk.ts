import type { Plugin } from "esbuild";
import { bundle } from "./bundle.js";

/** An ES import of one of Node's modules reads each of its exports, which for `node:http` loads all of undici. */
const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(plugin): void {
    plugin.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "builtin" }));
    plugin.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = globalThis.process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

/** Builds the part of the AWS SDK that our own S3 client needs. Each source of credentials is a chunk, loaded on use. */
export function buildS3Sdk(): Promise<string[]> {
  return bundle({
    entryPoints: ["persistence/stores/s3-sdk.ts"],
    outdir: "dist",
    chunkNames: "s3-sdk/[name]-[hash]",
    format: "esm",
    platform: "node",
    splitting: true,
    mainFields: ["module", "main"],
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [lazyBuiltins],
    // It warns that later releases drop Node 20, which is nothing to this copy.
    define: { "process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED": '"true"' },
  });
}
