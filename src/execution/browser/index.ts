import * as z from "zod/mini";
import { NETWORK_OPTIONS, type NetworkOptions, NetworkPolicy } from "../../net/policy.js";
import { messageOf } from "../../support/errors.js";
import { findProgram, USUAL_BROWSERS } from "../../support/find-program.js";
import { settleLimits } from "../../support/options.js";
import { wholeNumber } from "../../verbs/verb.js";
import { linkedOperation, OperationScope } from "../operation.js";
import type { ExecutionAdapter, Operation } from "../types.js";
import { navigate } from "./actions.js";
import { Checkpoints } from "./checkpoints.js";
import { transferOperations } from "./files.js";
import { pageOperations } from "./pages.js";
import { Sessions } from "./sessions.js";

export interface LocalBrowserOptions extends NetworkOptions {
  /** By default Chromium or Chrome, on the PATH or where macOS installs it. */
  browserPath?: string | undefined;
  /** Adds `evaluate`, which runs the agent's code in the page, where it can read cookies and what was typed. */
  allowEvaluate?: boolean | undefined;
  /** Keeps checkpoints for later runs. They hold cookies, so give each user a folder of their own. */
  checkpointDir?: string | undefined;
  /** Default 2. */
  maxSessions?: number | undefined;
  /** For one operation. Passing it closes the session. Default 30,000. */
  timeoutMs?: number | undefined;
  /** For one download. Default 32 MiB. */
  maxResponseBytes?: number | undefined;
  /** For one upload. Default 32 MiB. */
  maxUploadBytes?: number | undefined;
}

const side = wholeNumber(200, 2560);

/**
 * Chromium on this machine, under the same network policy as `fetchFiles`. Use one for each run.
 *
 * @example
 * const browser = mountBrowser(agent, { adapter: localBrowser({ allowedDomains: ["example.com"] }), env });
 */
export function localBrowser(options: LocalBrowserOptions = {}): ExecutionAdapter {
  const limits = settleLimits("localBrowser", options, {
    limits: { maxSessions: 2, timeoutMs: 30_000, maxResponseBytes: 32 * 2 ** 20, maxUploadBytes: 32 * 2 ** 20 },
    others: [...NETWORK_OPTIONS, "browserPath", "allowEvaluate", "checkpointDir"],
    mayBeZero: ["maxUploadBytes"],
  });
  const policy = new NetworkPolicy("localBrowser", options);
  const chromium = findProgram(...(options.browserPath ? [options.browserPath] : USUAL_BROWSERS));
  if (!chromium) {
    throw new Error(
      `localBrowser needs ${options.browserPath ?? "Chromium"}: apt-get install chromium, or set browserPath`,
    );
  }
  const scope = new OperationScope();
  const sessions = new Sessions({ ...limits, chromium, policy });
  return {
    name: "local-browser",
    operations: [
      ...sessionOperations(scope, sessions, new Checkpoints(options.checkpointDir)),
      ...pageOperations(scope, sessions, options.allowEvaluate === true),
      ...transferOperations(scope, sessions),
    ],
    resourceIds: () => sessions.ids(),
    uncertainCreations: () => 0,
    async close() {
      await scope.close();
      await sessions.closeAll();
    },
  };
}

function sessionOperations(scope: OperationScope, sessions: Sessions, checkpoints: Checkpoints): Operation[] {
  const sessionId = z.string();
  return [
    linkedOperation(scope, {
      name: "open",
      description: "Opens a session with no cookies. Gives { id }, the sessionId for the other functions.",
      input: {
        options: z.optional(z.strictObject({ viewport: z.optional(z.strictObject({ width: side, height: side })) })),
      },
      run: async ({ options = {} }, { signal }) => ({ id: await sessions.open(options, signal) }),
    }),
    linkedOperation(scope, {
      name: "sessions",
      description: "Gives [{ id }] for your open sessions.",
      input: {},
      run: async () => sessions.ids().map((id) => ({ id })),
    }),
    linkedOperation(scope, {
      name: "checkpoint",
      description: "Saves a session's URL, cookies and storage. Gives { checkpointId }.",
      input: { sessionId },
      run: (input, { signal }) =>
        sessions.use(input.sessionId, signal, async (session) => {
          const page = await session.page();
          const storageState = await session.context.storageState({ indexedDB: true });
          return {
            checkpointId: await checkpoints.save({ url: page.url(), viewport: page.viewportSize(), storageState }),
          };
        }),
    }),
    linkedOperation(scope, {
      name: "resume",
      description: "Opens a new session from a checkpoint. Gives { id, url, title }.",
      input: { checkpointId: z.string() },
      async run({ checkpointId }, { signal }) {
        const { url, ...saved } = await checkpoints.load(checkpointId);
        const id = await sessions.open(saved, signal);
        // The login is worth having even if its last page can't be opened now.
        return sessions.use(id, signal, async (session) => ({
          id,
          ...(await navigate(session, url).catch((error: unknown) => ({
            note: `No page is open: ${messageOf(error)}`,
          }))),
        }));
      },
    }),
    linkedOperation(scope, {
      name: "close",
      description: "Closes a session.",
      input: { sessionId },
      async run(input) {
        await sessions.close(input.sessionId);
        return { closed: input.sessionId };
      },
    }),
  ];
}
