import { mountWorkingEnvironment } from "foundry-workbench";
import * as stdlib from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

const MAX_TOKENS = 2500;
/** OpenAI's o200k and cl100k encodings take a token for about 4.2 characters of this text. The rest is margin. */
const CHARACTERS_A_TOKEN = 3.6;

test("the preamble and the verbs stay under 2,500 tokens with every module mounted", async () => {
  const { createMemorySecretStore, secretRef: _ref, MOTION_LIMITS: _limits, fetchFiles, secret, ...plain } = stdlib;
  const modules = [
    ...Object.values(plain).map((factory) => factory()),
    fetchFiles({ allowedDomains: [] }),
    secret({ store: createMemorySecretStore({}), allowReveal: true, allowWrite: true }),
  ];
  const { env } = await open({
    // So that the figure doesn't depend on what this machine has installed.
    stdlib: modules.map((adapter) => ({ ...adapter, unavailable: undefined })),
    ...{ vision: { describe: () => "" }, onPresent: () => {}, onAsk: () => "" },
  });
  let preamble = "";
  mountWorkingEnvironment(
    { fold() {}, getSystemPrompt: () => "", setSystemPrompt: (text) => (preamble = text) },
    { env },
  );
  expect(modules.filter(({ name }) => !preamble.includes(`- env:${name}: `))).toEqual([]);
  const tools = env.tools.map(({ name, description, jsonSchema: parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  expect((preamble + JSON.stringify(tools)).length / CHARACTERS_A_TOKEN).toBeLessThan(MAX_TOKENS);
});
