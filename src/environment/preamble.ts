import { documentedModules } from "../modules/reference.js";
import type { VerbContext } from "../verbs/context.js";

const PREAMBLE_HEADING = "# Your working environment";

type Offer = Pick<VerbContext, "modules" | "callbacks">;

export function withPreamble(context: Offer, prompt: string, toolPrefix = ""): string {
  return prompt.startsWith(PREAMBLE_HEADING) ? prompt : `${buildPreamble(context, toolPrefix)}\n\n${prompt}`;
}

/** What the model is told once. Nothing in it depends on the tree, so a provider's prompt cache keeps hitting. */
function buildPreamble({ modules, callbacks }: Offer, toolPrefix: string): string {
  const tool = (name: string): string => toolPrefix + name;
  const libraries = [...modules.libraries.keys()];
  const look = callbacks.vision ? `, and look at it with ${tool("view_image")}` : "";
  return [
    PREAMBLE_HEADING,
    "You have a file tree that lasts between messages, and a sandbox that runs your scripts over it. Paths are absolute.",
    "/inbox: inputs. /scripts: your own library, with shared code in /scripts/lib. /tmp: scratch. /out: deliverables. " +
      "/skills: recipes. /std: each module's types. /.env/orientation.md: what is here now.",
    "",
    `1. ${tool("describe")} each input before you compute from it, and deal with what it finds.`,
    "2. Reuse a script from /scripts if one fits. Otherwise read a recipe from /skills/README.md and copy its import lines: never guess an import.",
    "3. A script is an ES module (.js or .ts): export default async function (args) { ... }. Give it a doc comment and take paths as args. " +
      `Save it with ${tool("write_file")}, then ${tool("run_script")}. Await every env: call. There is no shell, Python, process or require.`,
    "4. Compute every figure in a script. Keep bulk data in files, and return a short summary.",
    `5. Write deliverables to /out. Fix the findings on each${look}.${callbacks.onPresent ? ` Then hand it over with ${tool("present")}.` : ""}`,
    ...(callbacks.onAsk
      ? [`Use ${tool("ask_user")} only when the answer changes the result and the files don't have it.`]
      : []),
    "",
    "Scripts can import:",
    ...documentedModules(modules).map(({ name, description }) => `- env:${name}: ${description}`),
    `- ${["node:fs", "node:path", ...libraries].join(", ")}: the usual APIs over this tree, for what no env: module does`,
    ...(toolPrefix ? ["", `Replies and recipes name these tools without their prefix "${toolPrefix}".`] : []),
  ].join("\n");
}
