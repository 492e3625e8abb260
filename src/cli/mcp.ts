import { once } from "node:events";
import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Tool, WorkingEnvironment } from "foundry-workbench";
import type { Workspace } from "foundry-workbench/persistence";
import { messageOf } from "../support/errors.js";
import { callVerb, replyText } from "../verbs/extras.js";
import { preambleOf, warn } from "./environment.js";
import { interruption } from "./exit.js";
import { manifest } from "./package.js";

/** Shows a verb's schema but checks nothing, because the verb's own checks forgive more and explain better. */
function schemaOf({ jsonSchema }: Tool): StandardSchemaWithJSON {
  const shown = (): Record<string, unknown> => jsonSchema;
  return {
    "~standard": {
      version: 1,
      vendor: manifest.name,
      validate: (value) => ({ value }),
      jsonSchema: { input: shown, output: shown },
    },
  };
}

async function answer(workspace: Workspace, tool: Tool, input: unknown, signal: AbortSignal): Promise<CallToolResult> {
  // The person may have used `put` since the last call.
  await workspace.refresh();
  const result = await callVerb(tool, input, signal);
  // A client may kill its server at any moment, so what a reply reports is saved first.
  const unsaved = await workspace.flush().then(
    () => "",
    (error: unknown) => `\nThis is not saved yet, so tell the user: ${messageOf(error)}`,
  );
  const content: CallToolResult["content"] = [{ type: "text", text: replyText(result) + unsaved }];
  if (result.image) content.push({ type: "image", data: result.image.base64, mimeType: result.image.mediaType });
  return { content, isError: result.status === "error" || unsaved !== "" };
}

/** The preamble, with the modules by name alone. What each is for would not fit in the 2,048 characters that clients keep. */
function instructionsFor(env: WorkingEnvironment): string {
  const names = [...env.moduleDescriptions.keys()].map((name) => `env:${name}`);
  return preambleOf(env).replace(
    /(?:^- env:.*\n)+/m,
    `- ${names.join(", ")}: read /std/README.md for what each does\n`,
  );
}

function serverFor(env: WorkingEnvironment, workspace: Workspace): McpServer {
  const server = new McpServer(
    { name: manifest.name, version: manifest.version },
    { instructions: instructionsFor(env) },
  );
  for (const tool of env.tools) {
    const { name, description, mutates } = tool;
    // `present` leaves the tree alone, but writes to the disk.
    const annotations = { readOnlyHint: !mutates && name !== "present" };
    server.registerTool(name, { description, inputSchema: schemaOf(tool), annotations }, (input, { mcpReq }) =>
      answer(workspace, tool, input, mcpReq.signal),
    );
  }
  return server;
}

/** Serves the verbs over standard input and output, until the client leaves or a signal comes. */
export async function serve(env: WorkingEnvironment, workspace: Workspace): Promise<void> {
  const connection = serveStdio(() => serverFor(env, workspace), { onerror: (error) => warn(error.message) });
  // The transport pauses the input when it gives up, as it does on a request that is too large.
  await Promise.race([once(process.stdin, "end"), once(process.stdin, "pause"), once(interruption(), "abort")]);
  await connection.close();
}
