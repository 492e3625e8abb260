import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { Slots } from "../../src/support/slots.js";
import types from "./api.d.ts?raw";
import type { Result } from "./api.js";
import type { FetchFunction } from "./arguments.js";
import { type FetchOptions, type FetchSettings, settleFetchOptions } from "./options.js";
import docs from "./README.md?raw";
import recipe from "./skills/call-an-api.md?raw";

export type { FetchOptions } from "./options.js";

/**
 * `env:fetch`: HTTP to and from files in the tree, under the host's network policy.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [fetchFiles({ allowedDomains: ["*.example.com"] })] });
 */
export function fetchFiles(options: FetchOptions): Adapter {
  const settings = settleFetchOptions(options ?? {});
  return defineAdapter({
    name: "fetch",
    description: "Makes HTTP requests, downloads and uploads, with bodies in files",
    types,
    docs: docs + grantsOf(settings),
    skills: [{ name: "call-an-api", summary: "Call an HTTP API with JSON and a credential", body: recipe }],
    create(fs, ctx) {
      const client = { settings, fs, ctx, slots: new Slots(settings.maxConcurrentRequests) };
      const binding =
        (name: FetchFunction) =>
        async (...args: unknown[]): Promise<Result> =>
          (await import("./call.js")).performFetch(client, name, args);
      return {
        request: binding("request"),
        download: binding("download"),
        upload: binding("upload"),
      } satisfies typeof import("./api.js");
    },
  });
}

/** What the model may reach and use here, so that it needn't find out by failing. */
function grantsOf({ policy, credentials }: FetchSettings): string {
  const hosts = policy.options.allowedOrigins ?? policy.options.allowedDomains;
  const lines = [...credentials.byAlias].map(
    ([alias, { origins }]) => `- \`credential: ${JSON.stringify(alias)}\` signs in to ${[...origins].join(", ")}.\n`,
  );
  return (
    (hosts && !hosts.includes("*") ? `- The only hosts allowed here: ${hosts.join(", ") || "none"}.\n` : "") +
    lines.join("")
  );
}
