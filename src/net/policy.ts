import type { Duplex } from "node:stream";
import { WorkbenchError } from "../support/errors.js";
import { shown } from "../support/options.js";
import { domainsIn, hostOf, originOf, originsIn } from "./origins.js";

/** Where requests may go. Give one of `allowedDomains`, `allowedOrigins` and `authorize`: a request must pass all. */
export interface NetworkOptions {
  /** `example.com` is that host alone, `*.example.com` its subdomains, and `*` any public host. `[]` allows none. */
  allowedDomains?: readonly string[] | undefined;
  /** Wins over every other rule. */
  blockedDomains?: readonly string[] | undefined;
  /** Exact origins, such as `https://api.example.com`. `[]` allows none. */
  allowedOrigins?: readonly string[] | undefined;
  /** The exact origins that may have a loopback, private or otherwise non-public address. */
  privateNetworkOrigins?: readonly string[] | undefined;
  /** Asked last, for each request and each redirect. Anything but `true` refuses it. */
  authorize?: ((url: URL, method: string) => boolean | Promise<boolean>) | undefined;
  /** Replaces the system's DNS. Its answers are checked like any others. */
  resolver?: ((hostname: string) => readonly string[] | Promise<readonly string[]>) | undefined;
  /** Replaces TCP. It is given addresses that have passed the checks, and must dial no other. */
  connector?: ((target: { addresses: readonly string[]; port: number }) => Duplex) | undefined;
}

export const NETWORK_OPTIONS = [
  "allowedDomains",
  "blockedDomains",
  "allowedOrigins",
  "privateNetworkOrigins",
  "authorize",
  "resolver",
  "connector",
] as const satisfies ReadonlyArray<keyof NetworkOptions>;

/** The policy said no, so nothing was sent. */
export class NetworkRefusal extends WorkbenchError {
  override name = "NetworkRefusal";

  constructor(url: URL, reason: string) {
    super(`${shownOrigin(url)} is refused: ${reason}`);
  }
}

/** A URL as a message shows it. Its path and query may hold a token. */
export function shownOrigin(url: URL): string {
  return url.host ? `${url.protocol}//${url.host}` : `a ${url.protocol} URL`;
}

const NOT_YOURS = "Only the application can change that, so use another source or tell the user.";

/** The host's rules, checked once and ready to apply. */
export class NetworkPolicy {
  readonly options: NetworkOptions;
  private readonly isAllowed: (host: string) => boolean;
  private readonly isBlocked: (host: string) => boolean;
  private readonly origins: ReadonlySet<string> | undefined;
  private readonly privateOrigins: ReadonlySet<string>;

  constructor(what: string, options: NetworkOptions) {
    const { allowedDomains, blockedDomains = [], allowedOrigins, privateNetworkOrigins = [] } = options;
    for (const name of ["authorize", "resolver", "connector"] as const) {
      if (options[name] === undefined || typeof options[name] === "function") continue;
      throw new TypeError(`${what}: ${name} must be a function, got ${shown(options[name])}`);
    }
    this.options = { ...options };
    this.isAllowed = allowedDomains === undefined ? () => true : domainsIn(`${what}: allowedDomains`, allowedDomains);
    this.isBlocked = domainsIn(`${what}: blockedDomains`, blockedDomains);
    this.origins = allowedOrigins === undefined ? undefined : originsIn(`${what}: allowedOrigins`, allowedOrigins);
    this.privateOrigins = originsIn(`${what}: privateNetworkOrigins`, privateNetworkOrigins);
    if (allowedDomains === undefined && allowedOrigins === undefined && options.authorize === undefined) {
      throw new TypeError(
        `${what}: say where requests may go, such as allowedDomains: ["api.example.com"]. ` +
          'For the open network, where the agent can send any file that it can read, give allowedDomains: ["*"].',
      );
    }
  }

  /** Throws unless the rules about schemes, hosts and origins allow it. */
  checkOrigin(url: URL): void {
    const refuse = (reason: string): never => {
      throw new NetworkRefusal(url, reason);
    };
    const only = (list: Iterable<string> = []): string =>
      `the hosts allowed here are ${[...list].join(", ") || "none"}. ${NOT_YOURS}`;
    if (!/^https?:$/.test(url.protocol)) refuse("only http: and https: URLs can be opened.");
    if (url.username || url.password) refuse("a URL can't hold a user name or password.");
    if (this.isBlocked(hostOf(url))) refuse(`that host is blocked. ${NOT_YOURS}`);
    if (!this.isAllowed(hostOf(url))) refuse(only(this.options.allowedDomains));
    if (this.origins?.has(originOf(url)) === false) refuse(only(this.origins));
  }

  /** Throws unless every rule but the one about addresses allows it. `dial` applies that one. */
  async check(url: URL, method: string): Promise<void> {
    this.checkOrigin(url);
    const { authorize = () => true } = this.options;
    let allowed: unknown;
    try {
      allowed = await authorize(new URL(url), method);
    } catch {
      // A hook that fails has not said yes, and its message is the host's business.
    }
    if (allowed !== true) throw new NetworkRefusal(url, `this ${method} request was not authorised. ${NOT_YOURS}`);
  }

  /** Throws unless the origin was granted addresses that aren't public. */
  checkPrivate(url: URL): void {
    if (this.privateOrigins.has(originOf(url))) return;
    throw new NetworkRefusal(url, `its address is not public, and it is not in privateNetworkOrigins. ${NOT_YOURS}`);
  }
}
