import { originOf, originsIn } from "../../src/net/origins.js";
import { NetworkRefusal } from "../../src/net/policy.js";
import { assertKeys } from "../../src/support/options.js";
import { askStore, isSecretName, type SecretRef, type SecretStore } from "../calls/secrets.js";

/** Headers that the host adds to a request, for a script that gives the alias. */
export interface Credential {
  /** The exact origins that it may be sent to. */
  origins: readonly string[];
  headers: Readonly<Record<string, string | { ref: string | SecretRef; prefix?: string | undefined }>>;
  /** Lets it go to an `http:` origin, in the clear. */
  allowInsecureHttp?: boolean | undefined;
}

type Header = { name: string; prefix: string } & ({ text: string } | { secret: string });

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
export const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
/** Fixed text under these names says how to talk, not who is talking, and replies are full of it. */
const NOT_SECRET = /^(accept.*|content-type|user-agent|.*version)$/;

/** No message here shows a value. */
function headerOf(what: string, name: string, given: Credential["headers"][string], hasStore: boolean): Header {
  if (!HEADER_NAME.test(name)) throw new TypeError(`${what} has a header whose name is not valid`);
  if (typeof given === "string") return { name: name.toLowerCase(), prefix: "", text: given };
  const secret = typeof given?.ref === "object" ? given.ref?.name : given?.ref;
  if (!isSecretName(secret) || typeof (given.prefix ?? "") !== "string") {
    throw new TypeError(`${what}.headers.${name} must be a string or { ref: a secret's name or ref, prefix? }`);
  }
  assertKeys(`${what}.headers.${name}`, given, ["ref", "prefix"]);
  if (!hasStore) throw new TypeError(`${what}.headers.${name} names a secret, so fetchFiles needs a secretStore`);
  return { name: name.toLowerCase(), prefix: given.prefix ?? "", secret };
}

/** The host's credentials, by alias. Values are read at each request, so a store can rotate them. */
export class Credentials {
  readonly byAlias = new Map<string, { origins: Set<string>; headers: Header[] }>();
  private readonly store: SecretStore | undefined;

  constructor(given: Readonly<Record<string, Credential>>, store: SecretStore | undefined) {
    this.store = store;
    for (const [alias, credential] of Object.entries(given)) {
      const what = `fetchFiles: credentials.${alias}`;
      if (typeof credential?.headers !== "object" || !credential.headers) {
        throw new TypeError(`${what} must be { origins: [...], headers: { ... } }`);
      }
      assertKeys(what, credential, ["origins", "headers", "allowInsecureHttp"]);
      const origins = originsIn(`${what}.origins`, credential.origins);
      const insecure = [...origins].find((origin) => origin.startsWith("http:"));
      if (insecure && credential.allowInsecureHttp !== true) {
        throw new TypeError(`${what} would go to ${insecure} in the clear. Use https:, or set allowInsecureHttp.`);
      }
      const headers = Object.entries(credential.headers).map(([name, value]) => headerOf(what, name, value, !!store));
      this.byAlias.set(alias, { origins, headers });
    }
  }

  /** The headers that an alias adds to a request for `url`, and the values in them that are secret. */
  async open(alias: string, url: URL): Promise<{ headers: Record<string, string>; secrets: string[] }> {
    const credential = this.byAlias.get(alias);
    if (!credential) {
      const aliases = [...this.byAlias.keys()].join(", ") || "none";
      throw new Error(`credential must be an alias that the application has set up. They are: ${aliases}.`);
    }
    if (!credential.origins.has(originOf(url))) {
      throw new NetworkRefusal(url, `the credential "${alias}" is only for ${[...credential.origins].join(", ")}.`);
    }
    const headers: Record<string, string> = {};
    const secrets: string[] = [];
    for (const header of credential.headers) {
      const value = await this.read(header);
      if (!value || !HEADER_VALUE.test(header.prefix + value)) {
        const fault = value ? "has characters that a header can't hold" : "has no value";
        const source = "secret" in header ? `the secret "${header.secret}"` : `its ${header.name} header`;
        throw new Error(`the credential "${alias}" can't be used: ${source} ${fault}. Tell the user.`);
      }
      headers[header.name] = header.prefix + value;
      if (isSecret(header)) secrets.push(value);
    }
    return { headers, secrets };
  }

  /** The secret values that an origin may have been sent before, and so could repeat to any request. */
  async knownTo(url: URL, except: string | undefined): Promise<string[]> {
    const headers = [...this.byAlias]
      .filter(([alias, { origins }]) => alias !== except && origins.has(originOf(url)))
      .flatMap(([, credential]) => credential.headers.filter(isSecret));
    return Promise.all(headers.map((header) => this.read(header)));
  }

  /** Trimmed, since a value read from a file ends with a line break. */
  private async read(header: Header): Promise<string> {
    if ("text" in header) return header.text.trim();
    return askStore(`read "${header.secret}"`, async () => (await this.store?.get(header.secret))?.trim() ?? "");
  }
}

function isSecret(header: Header): boolean {
  return "secret" in header || !NOT_SECRET.test(header.name);
}
