import type { Command } from "commander";
import { createWorkingEnvironment, type EnvironmentOptions, type Tool } from "foundry-workbench";
import { type JsonSchema, typeOf } from "../../modules/schema-types.js";
import { messageOf } from "../../support/errors.js";
import { attachImage, callVerb, replyText } from "../../verbs/extras.js";
import { type AgentOptions, addAgentOptions, agentParts } from "../agent.js";
import { preambleOf, withEnvironment } from "../environment.js";
import { EXIT, interruption, UsageError } from "../exit.js";
import { readHostFile, STANDARD_STREAM } from "../host-files.js";
import { action, type CommandOutcome, progress } from "../output.js";
import { parseJson } from "../values.js";

export function addVerbCommands(program: Command): void {
  addAgentOptions(program.command("tools")).description("print the preamble and the verbs").action(action(tools));
  addAgentOptions(program.command("call"))
    .description("run one verb, and save")
    .argument("<verb>", "one of those that tools lists")
    .argument("[json]", "its input (default: standard input)")
    .action(action(call));
  addAgentOptions(program.command("mcp")).description("serve the verbs to an MCP client, on stdio").action(action(mcp));
}

/** What an agent is given. It depends on no tree, so no store is touched. */
async function offerOf(parts: EnvironmentOptions): Promise<{ preamble: string; tools: Tool[] }> {
  const env = await createWorkingEnvironment(parts);
  const offer = { preamble: preambleOf(env), tools: env.tools };
  await env.close();
  return offer;
}

async function tools(options: AgentOptions): Promise<CommandOutcome> {
  const offer = await offerOf(agentParts(options));
  const verbs = offer.tools.map(
    ({ name, description, jsonSchema }) => `${name} ${typeOf(jsonSchema as JsonSchema)}\n  ${description}`,
  );
  return { json: offer, text: [offer.preamble, "# Verbs", ...verbs].join("\n\n") };
}

function toolNamed(tools: Tool[], verb: string): Tool {
  const tool = tools.find(({ name }) => name === verb);
  if (tool) return tool;
  throw new UsageError(`there is no verb "${verb}". There are: ${tools.map(({ name }) => name).join(", ")}`);
}

async function inputOf(json: string | undefined): Promise<unknown> {
  if (json === undefined && process.stdin.isTTY) return {};
  const source = json === undefined || json === STANDARD_STREAM ? await readHostFile(STANDARD_STREAM) : json;
  try {
    return source.toString().trim() === "" ? {} : parseJson(source, "the input");
  } catch (cause) {
    throw new UsageError(`${messageOf(cause)}. Put it in single quotes, as in: call ls '{"path":"/inbox"}'`, { cause });
  }
}

async function call(options: AgentOptions, verb: string, json: string | undefined): Promise<CommandOutcome> {
  const parts = agentParts(options);
  // A mistake should neither wait for input nor make a workspace.
  toolNamed((await offerOf(parts)).tools, verb);
  const input = await inputOf(json);
  const signal = interruption();
  const result = await withEnvironment(options, parts, (env) => {
    progress(`running ${verb}`);
    return callVerb(toolNamed(env.tools, verb), input, signal);
  });
  const failure = signal.aborted ? EXIT.interrupted : EXIT.failed;
  return { json: result, text: replyText(result), exitCode: result.status === "error" ? failure : EXIT.done };
}

async function mcp(options: AgentOptions): Promise<undefined> {
  const { serve } = await import("../mcp.js");
  const parts = agentParts(options);
  const execution = { ...parts.execution, onProgress: undefined };
  await withEnvironment(options, { ...parts, execution, vision: attachImage }, (env, workspace) => {
    progress("");
    return serve(env, workspace);
  });
}
