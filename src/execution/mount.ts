import { messageOf } from "../support/errors.js";
import { assertOneOf, settleLimits } from "../support/options.js";
import { clip } from "../support/wording.js";
import { copyOperations } from "./copy.js";
import { guidance, type Kind, scriptDescription } from "./guidance.js";
import { dataOf, type LinkedOperation, OperationError, OperationScope } from "./operation.js";
import { Programs } from "./programs.js";
import { Screenshots } from "./screenshots.js";
import { linkTo, type TreeLink } from "./tree-link.js";
import type {
  BrowserMountOptions,
  ExecutionAgent,
  ExecutionFunction,
  ExecutionMount,
  ExecutionMountOptions,
  ExecutionTool,
} from "./types.js";

const OPTIONS = ["adapter", "env", "surface", "prime", "session"];
const LIMITS = { maxResultChars: 32_768 };
const PROGRAM_INPUT = { type: "object", properties: { code: { type: "string" } }, required: ["code"] };

/**
 * Gives an agent `execute_browser`, or a tool for each operation. It opens nothing.
 *
 * @example
 * const browser = mountBrowser(agent, { adapter: localBrowser({ allowedDomains: ["example.com"] }), env });
 * await agent.processRequest("Fetch the price list.").finally(() => browser.close());
 */
export function mountBrowser(agent: ExecutionAgent, options: BrowserMountOptions): ExecutionMount {
  const { maxResultChars, maxImageBytes } = settleLimits("mountBrowser", options, {
    limits: { ...LIMITS, maxImageBytes: 4 * 2 ** 20 },
    others: [...OPTIONS, "inlineImages"],
  });
  const tree = checked(options);
  const screenshots = new Screenshots(agent, { inline: options.inlineImages, maxBytes: maxImageBytes, tree });
  return mount(agent, options, { kind: "browser", maxResultChars, tree, screenshots });
}

/**
 * Gives an agent `execute_sandbox`, or a tool for each operation. It creates nothing.
 *
 * @example
 * const sandbox = mountSandbox(agent, { adapter: localSandbox({ dir: "./sandboxes" }), env });
 * await agent.processRequest("Run the model in Python.").finally(() => sandbox.close());
 */
export function mountSandbox(agent: ExecutionAgent, options: ExecutionMountOptions): ExecutionMount {
  const { maxResultChars } = settleLimits("mountSandbox", options, { limits: LIMITS, others: OPTIONS });
  return mount(agent, options, { kind: "sandbox", maxResultChars, tree: checked(options) });
}

function checked({ adapter, surface = "script", env }: ExecutionMountOptions): TreeLink | undefined {
  assertOneOf("surface", surface, ["script", "tools"]);
  if (!Array.isArray(adapter?.operations)) {
    throw new TypeError("adapter must be one such as localSandbox({ dir }) gives. If it is a promise, await it.");
  }
  return env && linkTo(env);
}

interface Wiring {
  kind: Kind;
  maxResultChars: number;
  tree: TreeLink | undefined;
  screenshots?: Screenshots;
}

function mount(agent: ExecutionAgent, options: ExecutionMountOptions, wiring: Wiring): ExecutionMount {
  const { adapter, surface = "script" } = options;
  const { kind, tree, screenshots } = wiring;
  const scope = new OperationScope();
  const copies = kind === "sandbox" ? copyOperations(scope, adapter.operations) : [];
  const operations = [...adapter.operations, ...copies].filter((each: LinkedOperation) => tree || !each.needsTree);
  const functions = operations.map((each) => functionOf(each, scope, wiring));
  const programs = new Programs(functions, options.session);

  const tools: ExecutionTool[] =
    surface === "tools"
      ? functions.map(({ name, description, inputSchema, call }) => ({
          ...{ name: `glove_${name.replace("__", "_")}`, description, jsonSchema: inputSchema },
          do: replying(wiring, (input, signal) => call(input, { signal })),
        }))
      : [
          {
            ...{ name: `execute_${kind}`, description: scriptDescription(kind, operations), jsonSchema: PROGRAM_INPUT },
            do: replying(wiring, ({ code }, signal) => scope.track(signal, (each) => programs.run(code, each))),
          },
        ];
  for (const tool of tools) agent.fold(tool);
  const advice = guidance(kind, { script: surface === "script", linked: Boolean(tree) });
  const prompt = agent.getSystemPrompt?.();
  if (options.prime !== false && prompt?.includes(advice) === false) agent.setSystemPrompt?.(`${advice}\n\n${prompt}`);

  let closing: Promise<void> | undefined;
  return {
    get session(): ExecutionMount["session"] {
      return programs.session;
    },
    functions,
    resourceIds: () => adapter.resourceIds(),
    uncertainCreations: () => adapter.uncertainCreations(),
    close() {
      screenshots?.close();
      // Not awaited: an adapter may end its calls only when it is closed, and it is the one to wait for them.
      void scope.close();
      closing ??= adapter.close();
      return closing;
    },
  };
}

function functionOf(
  operation: LinkedOperation,
  scope: OperationScope,
  { kind, tree, screenshots }: Wiring,
): ExecutionFunction {
  const { name, description, inputSchema, needsTree } = operation;
  async function perform(args: unknown, signal: AbortSignal): Promise<unknown> {
    const result = await operation.execute(args, { signal, ...(needsTree && { tree }) });
    const [data, image] = [dataOf(result), result.images?.at(-1)];
    if (!image || !screenshots || signal.aborted) return data;
    const fields = typeof data === "object" && !Array.isArray(data) ? data : { data };
    return { ...fields, ...(await screenshots.take(image)) };
  }
  return {
    ...{ name: `${kind}__${name}`, description, inputSchema },
    call: (args, { signal } = {}) =>
      scope
        .track(signal, (each) => perform(args, each))
        .catch((error: unknown) => {
          throw new Error(`${error instanceof OperationError ? error.code : "failed"}: ${messageOf(error)}`);
        }),
  };
}

/** A tool's body. It never throws, since glove-core would run it again, and its reply is bounded. */
function replying(
  { maxResultChars }: Wiring,
  work: (input: Record<string, unknown>, signal: AbortSignal | undefined) => Promise<unknown>,
): ExecutionTool["do"] {
  return async (input, _display, _agent, signal) => {
    try {
      const data = (await work((input ?? {}) as Record<string, unknown>, signal)) ?? null;
      const text = JSON.stringify(data);
      if (text.length <= maxResultChars) return { status: "success", data };
      const note = `It took effect, but its result has ${text.length} characters. Ask for less at a time.`;
      return { status: "success", data: { truncated: true, text: clip(text, maxResultChars), note } };
    } catch (error) {
      return { status: "error", data: null, message: clip(messageOf(error), maxResultChars) };
    }
  };
}
