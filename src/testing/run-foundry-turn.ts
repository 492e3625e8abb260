import { resolved } from "../../persistence/effects.js";
import type { WorkingEnvironment } from "../environment/types.js";
import { ENVIRONMENT_BRAND, REPL_BRAND } from "../foundry/brands.js";
import type { Assembly, FoundryEvent } from "../foundry/types.js";
import { mountWorkingEnvironment } from "../glove/mount.js";
import { type LoadedAgent, loadAgent } from "./agent-files.js";
import { checkBrand, checkBuiltins, checkDefinition } from "./foundry-checks.js";
import { buildGlove, mountRepl } from "./foundry-glove.js";
import { mountProfile, selectProfiles } from "./foundry-memory.js";
import type { AgentField, TurnAgent, TurnContext, TurnOptions, TurnResult } from "./foundry-types.js";

type Cleanup = () => unknown;

/**
 * Sends one message to an agent, or to the agent in a file, on real glove-core. It takes Foundry's steps, and refuses
 * what Foundry would. It is not Foundry: it has no server, queue or process of its own, and it primes with our preamble.
 *
 * @example const { text } = await runFoundryTurn(new URL("agents/analyst/agent.ts", import.meta.url), { message: "Hi" })
 */
export async function runFoundryTurn(given: TurnAgent | URL, options: TurnOptions): Promise<TurnResult> {
  const loaded: LoadedAgent = given instanceof URL ? await loadAgent(given) : { agent: given, profileIds: new Map() };
  const { agent } = loaded;
  checkDefinition(agent);
  const { message, payload, context, data, signal = new AbortController().signal, onEvent, ...givenIds } = options;
  const ids = {
    definitionId: loaded.route ?? "agent",
    ...{ agentId: "default", conversationId: "default", workspaceId: "default" },
    runId: `run-${Math.random().toString(36).slice(2)}`,
    ...givenIds,
  };
  const events: FoundryEvent[] = [];
  const emit = (event: FoundryEvent): void => {
    // Foundry writes each event to stdout as JSON.
    const sent: FoundryEvent = JSON.parse(JSON.stringify(event));
    events.push(sent);
    onEvent?.(sent);
  };
  const assembly = assemblyFor({ message, payload, context }, { ...ids, data, controls: { signal, emit } });
  const field = async <Value>(value: AgentField<Value>): Promise<Value> =>
    resolved<Value>(value instanceof Function ? value(agent, assembly) : value);

  const glove = await buildGlove({
    store: await resolved<object | undefined>(agent.store?.(ids)),
    model: await field(agent.model),
    systemPrompt: await field(agent.systemPrompt),
    compactionLimit: await field(agent.compactionLimit),
    compactionInstructions: await field(agent.compactionInstructions),
    maxTurns: await field(agent.maxTurns),
  });
  const [tools, definition, repl, memory, builtins] = await Promise.all([
    ...([field(agent.tools), field(agent.workingEnvironment), field(agent.repl)] as const),
    ...([field(agent.memory), field(agent.builtins)] as const),
  ]);
  checkBrand(definition, ENVIRONMENT_BRAND, "workingEnvironment", "defineWorkingEnvironment");
  checkBrand(repl, REPL_BRAND, "repl", "defineRepl");
  checkBuiltins(builtins);
  const profiles = selectProfiles(loaded, memory ?? []);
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
    const { request, messageInput, messageText } = assembly;
    const forMemory = { ...ids, request, messageInput, messageText, glove, emit };
    const context: TurnContext = {
      ...{ ...forMemory, workingEnvironment: env, vfs: env?.fs, signal },
      onCleanup: (cleanup) => void cleanups.push(cleanup),
    };
    if (repl && !repl.programmaticTools) await mountRepl(repl, assembly, context);
    for (const provider of (await field(agent.contextProviders)) ?? []) glove.addContextProvider(provider);
    for (const [id, profile] of profiles) await mountProfile(id, profile, forMemory);
    await resolved(agent.configure?.(glove, context));
    if (repl?.programmaticTools) await mountRepl(repl, assembly, context);

    async function defaultRun(input = messageInput): Promise<string> {
      const copy = typeof input === "string" ? input : input.map((part) => ({ ...part }));
      const reply = await glove.processRequest(copy, signal);
      return reply.messages?.at(-1)?.text ?? reply.text ?? "";
    }
    const value = await resolved(agent.run ? agent.run(glove, { ...context, defaultRun }) : defaultRun());
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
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
  request: Pick<TurnOptions, "message"> & Assembly["request"],
  base: Omit<Assembly, "request" | "messageInput" | "messageText">,
): Assembly {
  const { message } = request;
  const text = typeof message === "string" ? message : message.flatMap((part) => part.text ?? []).join("\n");
  const rest = {
    message: { sender: "user", text, ...(typeof message !== "string" && { content: message }) },
    agentInstance: { id: base.agentId, context: {} },
    conversation: { id: base.conversationId, context: {} },
  };
  return { ...base, ...rest, request, messageInput: message, messageText: text };
}
