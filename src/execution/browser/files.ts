import { setTimeout as sleep } from "node:timers/promises";
import type { Download } from "playwright-core";
import * as z from "zod/mini";
import { formatBytes } from "../../support/sizes.js";
import { pathInput } from "../../verbs/verb.js";
import { basename } from "../../vfs/paths.js";
import { linkedOperation, OperationError, type OperationScope } from "../operation.js";
import type { Operation } from "../types.js";
import { goTo } from "./actions.js";
import type { BrowsingSession } from "./session.js";
import type { Sessions } from "./sessions.js";
import { type PageTarget, targetInput, withTarget } from "./targets.js";

const POLL_MS = 50;

/** The download that a click or a URL starts, or with neither, the oldest that is waiting. */
async function started(
  session: BrowsingSession,
  target: PageTarget | undefined,
  url: string | undefined,
): Promise<Download> {
  const { downloads } = session;
  const earlier = new Set(target || url ? downloads.waiting : []);
  downloads.wanted = true;
  try {
    if (target)
      await withTarget(session, target, (element, options) => element.click({ ...options, noWaitAfter: true }));
    const status = url === undefined ? undefined : await goTo(session, url);
    if (status && status >= 400) throw new OperationError("failed", `the server answered HTTP ${status}.`);
    for (let left = session.patienceMs; left > 0 && session.isAlive; left -= POLL_MS) {
      const fresh = downloads.waiting.find((download) => !earlier.has(download));
      if (fresh) return fresh;
      await sleep(POLL_MS);
    }
    const cause = session.guard.takeTroubles().join(" ") || "If a page came in its place, such as a login, observe it.";
    throw new OperationError("not_found", `no download has started. ${cause}`);
  } finally {
    downloads.wanted = false;
  }
}

/** Files between a page and the tree. */
export function transferOperations(scope: OperationScope, sessions: Sessions): Operation[] {
  return [
    linkedOperation(scope, {
      name: "download",
      description:
        "Clicks target, or opens url, and saves the file in /inbox, or at path. With neither, saves the next of downloadsWaiting. Gives { path, bytes }.",
      input: {
        sessionId: z.string(),
        target: z.optional(targetInput),
        url: z.optional(z.string()),
        path: z.optional(pathInput),
      },
      needsTree: true,
      async run({ sessionId, target, url, path }, { signal, tree }) {
        if (target && url) throw new OperationError("invalid_input", "download takes a target or a url, not both.");
        const { name, bytes } = await sessions.use(sessionId, signal, async (session) => {
          const download = await started(session, target, url);
          return { name: download.suggestedFilename(), bytes: await session.downloads.take(download) };
        });
        if (path) await tree.writeAll(new Map([[path, bytes]]));
        return { path: path ?? (await tree.receive(name, bytes)), bytes: bytes.length };
      },
    }),
    linkedOperation(scope, {
      name: "upload",
      description: "Gives files from your tree to a file input, or to a button that asks for files.",
      input: { sessionId: z.string(), target: targetInput, paths: z.array(pathInput).check(z.minLength(1)) },
      needsTree: true,
      run: ({ sessionId, target, paths }, { signal, tree }) =>
        sessions.use(sessionId, signal, async (session) => {
          const { maxUploadBytes } = session.settings;
          const files: string[] = [];
          let size = 0;
          for (const path of paths) {
            const bytes = await tree.fs.readBytes(path);
            size += bytes.length;
            if (size > maxUploadBytes) {
              throw new OperationError("limit", `the files are over ${formatBytes(maxUploadBytes)} (maxUploadBytes).`);
            }
            files.push(await session.keep(basename(path), bytes));
          }
          await withTarget(session, target, async (element, options) => {
            if ((await element.getAttribute("type", options))?.toLowerCase() === "file") {
              return element.setInputFiles(files, options);
            }
            const [chooser] = await Promise.all([
              element.page().waitForEvent("filechooser", options),
              element.click(options),
            ]);
            return chooser.setFiles(files, options);
          });
          return { uploaded: paths, ...(await session.state()) };
        }),
    }),
  ];
}
