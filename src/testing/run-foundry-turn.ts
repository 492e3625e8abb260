import { resolved } from "../../persistence/effects.js";
import type { WorkingEnvironment } from "../environment/types.js";
import { ENVIRONMENT_BRAND, REPL_BRAND } from "../foundry/brands.js";
import type { ReplSpec } from "../foundry/define-repl.js";
import type { Assembly, FoundryEvent } from "../foundry/types.js";
import { mountWorkingEnvironment } from "../glove/mount.js";
import type { Field, TurnAgent, TurnContext, TurnGlove, TurnOptions, TurnResult } from "./foundry-types.js";

type Cleanup = () => unknown;
type BuiltGlove = TurnGlove & {
  processRequest(
    message: TurnOptions["message"],
    signal: AbortSignal,
  ): Promise<{ text?: string; messages?: Array<{ text: string }> }>;
};

/**
 * Sends one message to an agent on real glove-core, through the steps that Foundry documents for a run. It is not
 * Foundry: it has no server, queue or process of its own, and it primes the agent with our preamble.
 *
 * @example const { text } = await runFoundryTurn({ model, workingEnvironment: workbench }, { message: "Hello" })
 */
export async function runFoundryTurn(agent: TurnAgent, options: TurnOptions): Promise<TurnResult> {
  const { message, data, signal = new AbortController().signal, onEvent, ...given } = options;
  const ids = {
    ...{ definitionId: "agent", agentId: "default", conversationId: "default", workspaceId: "default" },
    runId: `run-${Math.random().toString(36).slice(2)}`,
    ...given,
  };
  const events: FoundryEvent[] = [];
  const emit = (event: FoundryEvent): void => {
    // Foundry writes each event to stdout as JSON.
    const sent: FoundryEvent = JSON.parse(JSON.stringify(event));
    events.push(sent);
    onEvent?.(sent);
  };
  const assembly = assemblyFor(message, { ...ids, data, controls: { signal, emit } });
  const field = async <Value>(value: Field<Value>): Promise<Value> =>
    resolved<Value>(value instanceof Function ? value(agent, assembly) : value);

  const [model, systemPrompt, tools, definition, repl, memory, store] = await Promise.all([
    ...([field(agent.model), field(agent.systemPrompt), field(agent.tools), field(agent.workingEnvironment)] as const),
    ...([field(agent.repl), field(agent.memory), resolved<object | undefined>(agent.store?.(ids))] as const),
  ]);
  assertBrand(definition, ENVIRONMENT_BRAND, "workingEnvironment", "defineWorkingEnvironment");
  assertBrand(repl, REPL_BRAND, "repl", "defineRepl");
  const { persistence } = definition ?? {};
  const persistenceContext = { ...ids, data, signal };
  const snapshot = (await resolved(persistence?.load(persistenceContext))) ?? null;
  const env = await resolved<WorkingEnvironment | undefined>(definition?.create({ assembly, snapshot }));

  const cleanups: Cleanup[] = [];
  if (env && definition?.close !== false) cleanups.push(() => env.close());
  if (env && persistence) {
    cleanups.push(async () => {
      const saved = await env.snapshot();
      await resolved(persistence.save(saved, persistenceContext));
      emit({
        type: "foundry.working-environment.snapshot.saved",
        data: { persistence: persistence.identifier, files: saved.files.length },
      });
    });
  }

  async function turn(): Promise<string> {
    const glove = await buildGlove({ model, systemPrompt, store });
    for (const tool of tools ?? []) glove.fold(tool as never);
    if (env) {
      mountWorkingEnvironment(glove, { env, ...definition?.mount, liveContext: false });
      const names = env.toolsWithPrefix(definition?.mount?.toolPrefix ?? "").map(({ name }) => name);
      const mounted = { tools: names, modules: [...env.moduleDescriptions.keys()], warnings: env.warnings };
      emit({
        type: "foundry.working-environment.mounted",
        data: { ...mounted, persistence: persistence?.identifier ?? null },
      });
    }
    if (repl) await mountRepl(glove, repl, emit);
    const context: TurnContext = {
      ...{ ...ids, request: assembly.request, workingEnvironment: env, vfs: env?.fs, signal, emit },
      onCleanup: (cleanup) => void cleanups.push(cleanup),
    };
    for (const provider of (await field(agent.contextProviders)) ?? []) glove.addContextProvider(provider);
    for (const profile of memory ?? [])
      await resolved(profile.resources?.adapter({ ...context, vfs: undefined, workingEnvironment: undefined }));
    await resolved(agent.configure?.(glove, context));
    const reply = await glove.processRequest(agent.input?.(assembly) ?? message, signal);
    return reply.messages?.at(-1)?.text ?? reply.text ?? "";
  }

  const [outcome] = await Promise.allSettled([turn()]);
  const failures: unknown[] = [];
  for (const cleanup of cleanups.reverse())
    await (async () => resolved(cleanup()))().catch((error) => failures.push(error));
  if (outcome.status === "rejected") throw outcome.reason;
  if (failures.length > 0) throw new AggregateError(failures, "Foundry agent cleanup failed.");
  return { text: outcome.value, events };
}

function assemblyFor(
  message: TurnOptions["message"],
  base: Omit<Assembly, "request" | "messageInput" | "messageText">,
): Assembly {
  const text = typeof message === "string" ? message : message.flatMap((part) => part.text ?? []).join("\n");
  const rest = {
    message: { sender: "user", text, ...(typeof message !== "string" && { content: message }) },
    agentInstance: { id: base.agentId, context: {} },
    conversation: { id: base.conversationId, context: {} },
  };
  return { ...base, ...rest, request: { message }, messageInput: message, messageText: text };
}

function assertBrand(value: object | undefined, brand: symbol, field: string, factory: string): void {
  if (value && (value as Record<symbol, unknown>)[brand] !== true)
    throw new TypeError(`${field} must come from ${factory}`);
}

async function buildGlove(parts: {
  model: object;
  systemPrompt: string | undefined;
  store: object | undefined;
}): Promise<BuiltGlove> {
  // Its main entry also loads every provider's SDK, which takes longer than all the rest of a message.
  const [{ Glove }, { Displaymanager }] = await Promise.all([
    import("glove-core/glove"),
    import("glove-core/display-manager"),
  ]).catch((cause: unknown) => {
    throw new Error("runFoundryTurn needs the package glove-core: npm install glove-core", { cause });
  });
  return new Glove({
    store: parts.store as never,
    model: parts.model as never,
    displayManager: new Displaymanager(),
    systemPrompt: parts.systemPrompt ?? "",
    serverMode: true,
    compaction_config: { compaction_instructions: "Keep the request, the files made and what each script does." },
  }).build() as unknown as BuiltGlove;
}

async function mountRepl(
  glove: BuiltGlove,
  { language, session, mount }: ReplSpec,
  emit: (event: FoundryEvent) => void,
): Promise<void> {
  if (language !== "javascript") throw new Error(`runFoundryTurn mounts only a JavaScript REPL, not ${language}`);
  const { mountJs } = await import("glove-js");
  mountJs(glove as never, { session, ...mount } as never);
  emit({ type: "foundry.repl.mounted", data: { language, frame: mount?.frame ?? "repl", programmaticTools: 0 } });
}
