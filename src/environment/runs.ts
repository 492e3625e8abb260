import { hintFor } from "../modules/builtins/hints.js";
import type { Modules } from "../modules/registry.js";
import type { Runner, RunOutcome } from "../runtime/types.js";
import { messageOf } from "../support/errors.js";
import { pace } from "../support/pace.js";
import { Slots } from "../support/slots.js";
import type { Counters, Run, ScriptRequest } from "../verbs/context.js";
import type { FileChange } from "../vfs/changes.js";
import { PartialWriteError } from "../vfs/partial.js";
import { ancestors, isSystemPath, isUnder } from "../vfs/paths.js";
import type { Gateway } from "../workspace/gateway.js";
import { newRunId } from "../workspace/ids.js";
import { type ChartRecord, pathsIn, stampOutputs } from "../workspace/provenance.js";
import { appendRun, runRecord } from "../workspace/run-log.js";
import type { Session } from "../workspace/session.js";
import { type Activity, ENDED } from "./activity.js";
import { type EnvironmentSettings, type ExecutionOptions, tell } from "./options.js";
import type { Passwords } from "./passwords.js";
import { ScriptHost } from "./run-host.js";

/** Far more than a reply shows. Bulk data belongs in files. */
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

/** The start that the log quotes, and the whole of a path that begins there. */
const SEARCHED_ERROR_CHARACTERS = 5000;

export interface RunsOptions {
  gateway: Gateway;
  modules: Modules;
  runner: Runner;
  activity: Activity;
  counters: Counters;
  execution: EnvironmentSettings["execution"];
  onProgress: ExecutionOptions["onProgress"];
}

type Started = ScriptRequest & { id: string };
type Ended = Started & { passwords: Passwords; charts: ChartRecord[] };

/** Runs scripts, each as a transaction, and logs them. */
export class Runs {
  private readonly options: RunsOptions;
  private readonly slots: Slots;

  constructor(options: RunsOptions) {
    this.options = options;
    this.slots = new Slots(options.execution.size);
  }

  async run(request: ScriptRequest): Promise<Run> {
    this.options.gateway.assertOpen();
    return this.options.activity.track(request.signal, ({ signal }) =>
      this.slots.take(() => this.execute({ ...request, id: newRunId() }, signal), signal),
    );
  }

  private async execute(request: Started, signal: AbortSignal): Promise<Run> {
    const { gateway, modules, runner, execution, counters, onProgress } = this.options;
    const { id, path, args, timeoutMs = Infinity } = request;
    const host = new ScriptHost(gateway, modules, (stream, text) =>
      tell(onProgress, { runId: id, script: path, stream, text }),
    );
    const ended = await runner.run({
      owner: modules,
      entry: path,
      args,
      timeoutMs: Math.min(timeoutMs, gateway.limits.runTimeoutMs),
      graceMs: execution.graceMs,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal,
      host,
    });
    const { session, adapters, stdout, stderr } = host.attempt;
    adapters.abort(ENDED);
    const { concealed, passwords } = host;
    passwords.find(args);
    const logged = {
      ...request,
      args: concealed.inValue(args),
      passwords,
      charts: concealed.inValue(host.attempt.charts),
    };
    const { outcome, changed } = await this.land(logged, session, concealed.inOutcome(ended));
    const run = {
      id,
      stdout: concealed.inText(stdout.join("")),
      stderr: concealed.inText(stderr.join("")),
      durationMs: Math.round(outcome.durationMs),
      changed,
      conceal: (text: string) => concealed.inText(text),
    };
    if (outcome.ok) return { ...run, ok: true, json: outcome.json };
    if (["timeout", "memory", "output"].includes(outcome.failure) || outcome.error.includes("EnvLimitError"))
      counters.limitHits++;
    const hint = hintFor(outcome.error, modules.imports);
    return {
      ...run,
      ok: false,
      json: undefined,
      failure: outcome.failure,
      error: hint ? `${outcome.error}\n${hint}` : outcome.error,
    };
  }

  /** Commits all that a good run changed, or what a failed one wrote to /tmp, or failing that only its record. */
  private async land(
    request: Ended,
    session: Session,
    ended: RunOutcome,
  ): Promise<{ outcome: RunOutcome; changed: string[] }> {
    const changes = session.end();
    let outcome = ended;
    if (ended.ok) {
      try {
        await stampOutputs(this.options.gateway.tree, session, changes, {
          runId: request.id,
          at: new Date().toISOString(),
          script: request.path,
          args: request.passwords.inValue(request.args),
          charts: request.charts,
        });
        return { outcome, changed: await this.commit(request, session, changes, outcome) };
      } catch (error) {
        outcome = {
          ok: false,
          failure: "error",
          error: `its changes could not be saved: ${messageOf(error)}`,
          durationMs: ended.durationMs,
        };
        if (error instanceof PartialWriteError) {
          await this.commit(request, session, [], outcome).catch(() => {});
          return { outcome, changed: [...error.landed] };
        }
      }
    }
    const changed = await this.commit(request, session, scratchWrites(changes), outcome)
      .catch(() => this.commit(request, session, [], outcome))
      .catch(() => []);
    return { outcome, changed };
  }

  private async commit(
    request: Ended,
    session: Session,
    changes: FileChange[],
    outcome: RunOutcome,
  ): Promise<string[]> {
    const { gateway } = this.options;
    const { id, path: script, args, kind, passwords } = request;
    const recorded = (text: string): string => passwords.inText(text.slice(0, SEARCHED_ERROR_CHARACTERS));
    // An error can name a file that the script never did.
    const named = pathsIn([args, outcome.ok || outcome.error.slice(0, SEARCHED_ERROR_CHARACTERS)]);
    const unseen = [...new Set([script, ...named])].filter((path) => !session.touched.has(path));
    await pace();
    const touched = [...session.touched, ...unseen];
    // What a script read of the run log may be about files that are fenced later.
    const quotable = !touched.some(isSystemPath);
    const files = await gateway.commit(session, changes, {
      op: "run",
      run: id,
      records: async (changed) => {
        const run = {
          ...{ id, ts: new Date().toISOString(), script, args: passwords.inValue(args), kind, changed: changed.size },
          ok: outcome.ok,
          durationMs: Math.round(outcome.durationMs),
          resultPreview: (outcome.ok && quotable && outcome.json && recorded(outcome.json)) || null,
          error: outcome.ok ? undefined : quotable ? recorded(outcome.error) : outcome.failure,
        };
        const record = runRecord(run, { touched, madeDirs: await newDirs(gateway, changes) });
        return appendRun(gateway.tree, record, gateway.limits.maxHistoryLines);
      },
    });
    await pace();
    return [...files].sort();
  }
}

/** Removals are left out: a file that was moved from /tmp to somewhere that is rolled back must still be there. */
function scratchWrites(changes: FileChange[]): FileChange[] {
  return changes
    .filter(({ op, path }) => op !== "rm" && isUnder(path, "/tmp"))
    .map((change) => (change.op === "write" ? { op: "write", path: change.path, entry: change.entry } : change));
}

async function newDirs({ tree }: Gateway, changes: FileChange[]): Promise<string[]> {
  const seen = new Set<string>();
  const missing: string[] = [];
  for (const { op, path } of changes) {
    await pace();
    for (const dir of op === "rm" ? [] : op === "mkdir" ? [...ancestors(path), path] : ancestors(path)) {
      if (!seen.has(dir) && !(await tree.lookup(dir))) missing.push(dir);
      seen.add(dir);
    }
  }
  return missing;
}
