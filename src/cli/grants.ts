import type { Command } from "commander";
import type { Adapter } from "foundry-workbench";
import { createMemorySecretStore, type FetchOptions, fetchFiles, secret } from "foundry-workbench/stdlib";
import { messageOf } from "../support/errors.js";
import { warn } from "./environment.js";
import { UsageError } from "./exit.js";
import { several } from "./values.js";

export interface GrantOptions {
  allowDomain?: string[];
  allowPrivate?: string[];
  secret?: string[];
  revealSecret?: string[];
}

/** The modules that reach outside the tree, and the flag that mounts each. */
export const GRANTS = { "env:fetch": "--allow-domain", "env:secret": "--secret" };

/** What `--secret VARIABLE[:HEADER][@ORIGIN]` says. */
interface GivenSecret {
  name: string;
  value: string;
  header: string | undefined;
  origin: string | undefined;
}

export function addGrantOptions(command: Command): Command {
  return command
    .option("--allow-domain <domain>", "let scripts fetch from example.com, *.example.com or *; repeatable", several)
    .option("--allow-private <origin>", "let an allowed domain's origin have a private address; repeatable", several)
    .option("--secret <variable[:header][@origin]>", "send this variable as a credential, unseen; repeatable", several)
    .option("--reveal-secret <variable>", "let scripts read this environment variable; repeatable", several);
}

export function grantedModules(options: GrantOptions): Adapter[] {
  const { allowDomain, allowPrivate } = options;
  if (allowPrivate && !allowDomain) throw new UsageError("--allow-private needs --allow-domain for the origin's host");
  const hidden = secretsIn("--secret", options.secret);
  const revealed = secretsIn("--reveal-secret", options.revealSecret);
  const credentials = Object.fromEntries(hidden.flatMap((each) => credentialFor(each, options)));
  // `allowReveal` covers a whole store, so with it the store has only those that may be read.
  const listed = revealed.length > 0 ? revealed : hidden;
  const store = createMemorySecretStore(Object.fromEntries(listed.map(({ name, value }) => [name, value])));
  const secretStore = createMemorySecretStore(Object.fromEntries(hidden.map(({ name, value }) => [name, value])));
  const network = { allowedDomains: allowDomain, privateNetworkOrigins: allowPrivate, credentials, secretStore };
  return [
    ...(allowDomain ? [fetching(network)] : []),
    ...(listed.length > 0 ? [secret({ store, allowReveal: revealed.length > 0 })] : []),
  ];
}

function secretsIn(flag: string, texts: readonly string[] = []): GivenSecret[] {
  return texts.map((text, index) => {
    const [, name = "", header, origin] = /^([^:@]+)(?::([^@]+))?(?:@(.+))?$/.exec(text) ?? [];
    const value = process.env[name];
    if (typeof value === "string") return { name, value, header, origin };
    // It isn't shown, since it may be the secret itself, typed in place of its name.
    throw new UsageError(`${flag} takes the name of an environment variable, and number ${index + 1} is not set`);
  });
}

type Credential = NonNullable<FetchOptions["credentials"]>[string];

function credentialFor({ name, header, origin }: GivenSecret, options: GrantOptions): Array<[string, Credential]> {
  const { allowDomain: [domain, ...others] = [] } = options;
  // With several hosts allowed, one's token must not be a script's to send to another.
  const target = origin ?? (others.length === 0 && !domain?.includes("*") ? `https://${domain}` : undefined);
  if (domain === undefined || target === undefined) {
    warn(
      `${name} can be sent nowhere. Give --allow-domain api.example.com --secret ${name}@https://api.example.com, ` +
        `or --reveal-secret ${name} to let scripts read it`,
    );
    return [];
  }
  const headers = { [header ?? "Authorization"]: { ref: name, prefix: header ? "" : "Bearer " } };
  // An http: origin is there only if it was typed.
  return [[name, { origins: [target], headers, allowInsecureHttp: true }]];
}

function fetching(options: FetchOptions): Adapter {
  try {
    return fetchFiles(options);
  } catch (cause) {
    const message = messageOf(cause)
      .replace("fetchFiles: allowedDomains", "--allow-domain")
      .replace("fetchFiles: privateNetworkOrigins", "--allow-private")
      .replace("fetchFiles: credentials.", "--secret ");
    throw new UsageError(message, { cause });
  }
}
