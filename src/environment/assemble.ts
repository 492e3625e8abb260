import type { CallScope } from "../modules/call-scope.js";
import { Checker } from "../modules/checks/check-file.js";
import { FigureChecker } from "../modules/checks/figures.js";
import { buildReference, type Reference } from "../modules/reference.js";
import { Modules } from "../modules/registry.js";
import { Outlines, parsesAsScript, vetScript, withDeclarations } from "../modules/script-files.js";
import type { LoadedSkill } from "../modules/skills.js";
import { unlessAborted } from "../net/abort.js";
import type { Runner } from "../runtime/types.js";
import { isStoredScript } from "../scripts/kinds.js";
import { messageOf } from "../support/errors.js";
import { TimeLimit } from "../support/time-limit.js";
import type { Counters, HostCallbacks, VerbContext } from "../verbs/context.js";
import { verbsFor } from "../verbs/index.js";
import { type ToolHost, toolOf } from "../verbs/tool.js";
import type { Tool } from "../verbs/types.js";
import { ObeyingTree } from "../vfs/access/stored-rules.js";
import { treeOf } from "../vfs/foreign.js";
import { inMemoryFs } from "../vfs/memory.js";
import { Conversation } from "../workspace/conversation.js";
import { Gateway } from "../workspace/gateway.js";
import { type GeneratedFiles, withGeneratedFiles } from "../workspace/generated-files.js";
import { directChannel, sessionChannel } from "../workspace/handle.js";
import { Activity } from "./activity.js";
import { ConflictWatch } from "./conflicts.js";
import { historyFile, orientation } from "./env-files.js";
import { liveContext } from "./live-context.js";
import { Notices } from "./notices.js";
import { type EnvironmentOptions, type EnvironmentSettings, tell } from "./options.js";
import { withPreamble } from "./preamble.js";
import { Runs } from "./runs.js";
import { missingImports } from "./startup.js";
import type { SurveyContext } from "./survey.js";

/** What is made before the rest of an environment's code is loaded. */
export interface Start extends Pick<Parts, "runner" | "warnings" | "warn"> {
  options: EnvironmentOptions;
  settings: EnvironmentSettings;
}

/** One environment's parts, joined up. The verbs see them as a `VerbContext`. */
export interface Parts extends VerbContext, SurveyContext {
  callbacks: EnvironmentOptions;
  runner: Runner;
  /** Stops listening to the tree's keeper. */
  unfollow?: (() => void) | undefined;
  activity: Activity;
  notices: Notices;
  conflicts: ConflictWatch;
  /** Takes in the rules and conflicts that have reached the tree. */
  catchUp(): Promise<void>;
  skills: LoadedSkill[];
  warnings: string[];
  /** Tells the host. */
  warn(message: string): void;
  /** A system prompt with our preamble before it. */
  withPreamble(prompt: string, toolPrefix: string | undefined, callbacks?: HostCallbacks): string;
  /** The verbs that these callbacks allow. */
  toolsFor(callbacks: HostCallbacks): Tool[];
  /** Null while the tree is empty, and when it can't be read. */
  liveContext(): Promise<string | null>;
}

export function assembleParts({ options, settings, runner, warnings, warn }: Start): Parts {
  const { limits, execution, readOnlyPaths } = settings;
  const given = treeOf(options.filesystem ?? inMemoryFs());
  const tree = options.storedRules === "obey" ? new ObeyingTree(given) : given;
  const outlines = new Outlines(tree);
  const notices = new Notices(tree);
  const activity = new Activity();
  const skills: LoadedSkill[] = [];

  let reference: Reference | undefined;
  let generated: GeneratedFiles | undefined;
  const generatedFiles = (): GeneratedFiles => {
    generated ??= new Map<string, NonNullable<ReturnType<GeneratedFiles["get"]>>>([
      ...parts.reference().files,
      ["/.env/orientation.md", () => orientation(parts, modules)],
      ["/.env/history.jsonl", () => historyFile(gateway)],
    ]);
    return generated;
  };
  const gateway: Gateway = new Gateway({
    ...{ tree, limits, readOnlyPaths },
    conversation: new Conversation(options.conversation),
    parses: parsesAsScript,
    hasSql: () => modules.mounted.has("sql"),
    withViews: (stored) => withGeneratedFiles(withDeclarations(stored, outlines), generatedFiles),
    vet: (path, content, after) => vetScript(modules.imports, { path, content, after }),
    annotate: (path, entry) => (isStoredScript(path) ? outlines.annotate(path, entry) : undefined),
  });
  const idleScope = { channel: directChannel(gateway), signal: new AbortController().signal, warn };
  const modules: Modules = new Modules({ gateway, memoryMb: execution.memoryMb, idleScope });
  const counters: Counters = {
    limitHits: 0,
    spillovers: 0,
    get mutations(): number {
      return gateway.mutations;
    },
  };
  const runs = new Runs({
    gateway,
    modules,
    runner,
    activity,
    counters,
    execution,
    onProgress: options.execution?.onProgress,
  });

  const parts: Parts = {
    ...{ gateway, modules, outlines, counters, runner, activity, notices, skills, warnings, warn },
    conflicts: new ConflictWatch(gateway, notices, warn),
    async catchUp(): Promise<void> {
      if (tree instanceof ObeyingTree) await tree.update();
      await parts.conflicts.look();
    },
    checker: new Checker(modules),
    figures: new FigureChecker(modules, gateway),
    callbacks: options,
    openedAt: Date.now(),
    reference(): Reference {
      reference ??= buildReference(modules, skills);
      return reference;
    },
    withPreamble: (prompt, toolPrefix, callbacks = options) => withPreamble({ modules, callbacks }, prompt, toolPrefix),
    toolsFor: (callbacks) => toolsFor(parts, callbacks),
    liveContext: () =>
      liveContext(parts).catch((error: unknown) => {
        // A store that is down for a moment must not end the turn.
        warn(`live context could not be made: ${messageOf(error)}`);
        return null;
      }),
    run: (request) => runs.run(request),
    troubles: async () => [...(await missingImports(gateway, modules, outlines, false)), ...notices.lasting()],
    withAdapters: (signal, work) => withAdapters(parts, signal, work),
  };
  return parts;
}

function toolsFor(parts: Parts, callbacks: HostCallbacks): Tool[] {
  const host: ToolHost = {
    context: { ...parts, callbacks },
    onVerb: (event) => tell(parts.callbacks.onVerb, event),
    catchUp: parts.catchUp,
    takeNotices: () => parts.notices.take(),
  };
  return verbsFor(host.context).map((verb) => toolOf(verb, host));
}

function withAdapters<Result>(
  { activity, gateway }: Parts,
  signal: AbortSignal | undefined,
  work: (scope: CallScope) => Promise<Result>,
): Promise<Result> {
  const { runTimeoutMs } = gateway.limits;
  return activity.track(signal, async (controller) => {
    const limit = new TimeLimit(runTimeoutMs, controller.signal, () =>
      controller.abort(new Error(`it took longer than ${runTimeoutMs} ms (runTimeoutMs)`)),
    );
    const session = gateway.begin();
    const scope = { channel: sessionChannel(session), signal: controller.signal, warn: () => {} };
    try {
      return await unlessAborted(work(scope), controller.signal);
    } finally {
      limit.clear();
      session.end();
    }
  });
}
