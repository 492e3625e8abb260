import { expect } from "vitest";

/** The fenced blocks of a Markdown text that are in one of these languages. */
export function codeBlocks(markdown: string, ...languages: string[]) {
  return Array.from(markdown.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm))
    .filter(([, language]) => languages.includes(language))
    .map(([, language, code]) => ({ language, code }));
}

/**
 * Runs every script in a module's README and recipes, in order and with no arguments, through the verbs. Put the
 * files that they read in the tree first. What they write to /out must have no findings. Returns the replies.
 */
export async function runExamples(env, adapter) {
  const recipes = (adapter.skills ?? []).filter(({ needs = [] }) =>
    needs.every((name) => env.moduleDescriptions.has(name)),
  );
  const blocks = [adapter.docs ?? "", ...recipes.map(({ body }) => body)].flatMap((text) =>
    codeBlocks(text, "js", "ts"),
  );
  expect(blocks.length).toBeGreaterThan(0);
  const replies: string[] = [];
  for (const [index, block] of blocks.entries()) replies.push(await runExample(env, `${adapter.name}-${index}`, block));
  return replies;
}

export async function runExample(env, name: string, { language, code }) {
  const path = `/scripts/example-${name}.${language}`;
  await env.fs.writeFile(path, code);
  const reply = await env.tools.find((tool) => tool.name === "run_script").do({ path });
  expect(reply.message, code).toBeUndefined();
  expect(reply.data, code).not.toMatch(/ has \d+ findings?:|could not be checked/);
  return reply.data;
}
