import type { Command } from "commander";
import type { Adapter } from "foundry-workbench";
import * as stdlib from "foundry-workbench/stdlib";
import { messageOf } from "../support/errors.js";
import { UsageError } from "./exit.js";
import { several } from "./values.js";

export interface GrantOptions {
  allowDomain?: string[];
  allowPrivate?: string[];
  secret?: string[];
}

/** The modules that reach outside the tree, and the flag that mounts each. */
export const GRANTS = { "env:fetch": "--allow-domain", "env:secret": "--secret" };

/** The modules that need no grant, whether or not they work on this machine. */
export function standardModules(): Adapter[] {
  return [
    ...[stdlib.documents(), stdlib.spreadsheets(), stdlib.slides(), stdlib.charts(), stdlib.images(), stdlib.render()],
    ...[stdlib.ocr(), stdlib.archives(), stdlib.email(), stdlib.media(), stdlib.motion(), stdlib.unlock()],
  ];
}

export function addGrantOptions(command: Command): Command {
  return command
    .option("--allow-domain <domain>", "let scripts fetch from example.com or *.example.com; repeatable", several)
    .option("--allow-private <origin>", "let an allowed domain's origin have a private address; repeatable", several)
    .option("--secret <variable>", "let scripts read this environment variable; repeatable", several);
}

export function grantedModules({ allowDomain, allowPrivate, secret }: GrantOptions): Adapter[] {
  if (allowPrivate && !allowDomain) throw new UsageError("--allow-private needs --allow-domain for the origin's host");
  return [...(allowDomain ? [network(allowDomain, allowPrivate)] : []), ...(secret ? [secrets(secret)] : [])];
}

function network(allowedDomains: string[], privateNetworkOrigins: string[] | undefined): Adapter {
  try {
    return stdlib.fetchFiles({ allowedDomains, privateNetworkOrigins });
  } catch (cause) {
    const message = messageOf(cause)
      .replace("fetchFiles: allowedDomains", "--allow-domain")
      .replace("fetchFiles: privateNetworkOrigins", "--allow-private");
    throw new UsageError(message, { cause });
  }
}

function secrets(names: string[]): Adapter {
  const values = names.map((name, index) => {
    const value = process.env[name];
    if (typeof value === "string") return [name, value];
    // It isn't shown, since it may be the secret itself, typed in place of its name.
    throw new UsageError(`--secret takes the name of an environment variable, and number ${index + 1} is not set`);
  });
  return stdlib.secret({ store: stdlib.createMemorySecretStore(Object.fromEntries(values)), allowReveal: true });
}
