import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

/** Foundry's types as its contract gives them: each brand is a symbol that only it can name. */
const FOUNDRY = `
declare const ENVIRONMENT: unique symbol;
declare const REPL: unique symbol;
interface Environment { readonly [ENVIRONMENT]: true; create?: (context: { assembly: Assembly; snapshot: unknown }) => { theirs: true } }
interface Repl { readonly [REPL]: true; language: string }
interface Assembly {
  definitionId: string; agentId: string; conversationId: string; workspaceId: string; runId: string; data: object;
  request: { message: string }; messageInput: string; messageText: string;
  controls: { signal: AbortSignal; emit(event: { type: string; data?: unknown }): void };
}
export function defineWorkingEnvironment(spec: object): Environment;
export function defineRepl(spec: object): Repl;
export function defineAgent(agent: {
  workingEnvironment?: Environment;
  repl?: (agent: object, assembly: Assembly) => Repl | Promise<Repl>;
  configure?: (glove: import("glove-core").IGloveRunnable, context: { request: { message: string } }) => void;
}): object;
`;

const AGENT = `
import { defineAgent } from "glove-foundry";
import { defineWorkingEnvironment, mountWorkingEnvironment, createWorkingEnvironment } from "foundry-workbench";
import { s3Persistence } from "foundry-workbench/persistence";
import { documents } from "foundry-workbench/stdlib";
const workbench = defineWorkingEnvironment({
  persistence: s3Persistence({ bucket: "agents", scope: "agent" }),
  options: async ({ assembly }) => ({ stdlib: [documents()], onVerb: (data) => assembly.controls.emit({ type: "verb", data }) }),
});
defineAgent({ workingEnvironment: workbench, repl: (_agent, assembly) => workbench.repl(assembly), configure: workbench.configure });
declare const glove: import("glove-core").IGloveRunnable;
mountWorkingEnvironment(glove, { env: await createWorkingEnvironment() }).processRequest("Hello");
// @ts-expect-error: an object with no brand is refused, so the check above can fail
defineAgent({ workingEnvironment: {} });
// @ts-expect-error: and the workbench has not become any
workbench.nothing;
`;

test("tsc accepts our definition in a field that has Foundry's brand", () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    skipLibCheck: true,
    types: ["node"],
    paths: { "glove-foundry": ["./foundry.d.ts"] },
  };
  const files = {
    "foundry.d.ts": FOUNDRY,
    "agent.mts": AGENT,
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["agent.mts"] }),
  };
  const { stdout, status } = spawnSync(resolve("node_modules/.bin/tsc"), ["-p", project(files)], { encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
});
