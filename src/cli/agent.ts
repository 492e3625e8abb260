// What `tools`, `call` and `mcp` give an agent.

import { createReadStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { extname, resolve } from "node:path";
import type { Command } from "commander";
import { type EnvironmentOptions, type Presentation, safeName } from "foundry-workbench";
import { MOTION_LIMITS } from "foundry-workbench/stdlib";
import { codeOf } from "../support/errors.js";
import { attach } from "../verbs/extras.js";
import { hashOfPieces } from "../vfs/content.js";
import { addLimitOption, type LimitOptions, warn } from "./environment.js";
import { addGrantOptions, type GrantOptions, grantedModules } from "./grants.js";
import { standardModules } from "./modules.js";
import type { StoreOptions } from "./store.js";

export interface AgentOptions extends StoreOptions, LimitOptions, GrantOptions {
  out: string;
}

export function addAgentOptions(command: Command): Command {
  return addGrantOptions(addLimitOption(command)).option(
    "--out <dir>",
    "where present puts deliverables",
    "deliverables",
  );
}

export function agentParts(options: AgentOptions): EnvironmentOptions {
  // What is missing from this machine is for `doctor` to say, and not for every call.
  const usable = [...standardModules(), ...grantedModules(options)].filter(({ unavailable }) => !unavailable);
  return {
    stdlib: usable.map((adapter) => ({ ...adapter, warnings: [] })),
    storedRules: "obey",
    // Video takes minutes, and whoever is waiting can cancel.
    limits: MOTION_LIMITS,
    execution: { onWarning: warn },
    onPresent: async (file) => attach({ file: await deliver(options.out, file) }),
  };
}

/** Never replaces a different file: the new one gets a number. */
async function deliver(folder: string, { name, stream }: Presentation): Promise<string> {
  await mkdir(folder, { recursive: true });
  const plain = safeName(name);
  const extension = extname(plain);
  const stem = plain.slice(0, plain.length - extension.length);
  for (let number = 1; ; number++) {
    const file = resolve(folder, `${stem}${number > 1 ? `-${number}` : ""}${extension}`);
    try {
      await writeFile(file, stream(), { flag: "wx" });
      return file;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      if ((await hashOfPieces(createReadStream(file)).catch(() => undefined)) === (await hashOfPieces(stream())))
        return file;
    }
  }
}
