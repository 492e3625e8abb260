import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { addAbortSignal, type Duplex } from "node:stream";
import ipaddr from "ipaddr.js";
import { unlessAborted } from "./abort.js";
import type { NetworkPolicy } from "./policy.js";

/** How long one address has before the next is tried. Node's own 250 ms gives up on distant servers. */
const ATTEMPT_MS = 2000;
/** The only IPv6 block that is routed on the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublicAddress(address: string): boolean {
  if (!isIP(address) || !ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

async function systemResolver(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

function systemConnector({ addresses, port }: { addresses: readonly string[]; port: number }): Socket {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  return connect({
    // A name, so that Node asks `lookup` and tries each of its answers.
    host: "checked.invalid",
    port,
    noDelay: true,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ATTEMPT_MS,
    lookup: (_name, _options, answer) => process.nextTick(answer, null, answers),
  });
}

/** A URL's host as DNS and TLS take it: an IPv6 address has no brackets. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/**
 * Opens a connection to a URL's origin, which lasts until the signal aborts. The name is resolved once, every answer
 * is checked, and those very answers are dialled, so DNS can't change its mind in between.
 */
export async function dial(policy: NetworkPolicy, url: URL, signal: AbortSignal): Promise<Duplex> {
  const { resolver = systemResolver, connector = systemConnector } = policy.options;
  policy.checkOrigin(url);
  signal.throwIfAborted();
  const host = bareHost(url);
  const addresses = isIP(host) ? [host] : [...(await unlessAborted(resolver(host), signal))];
  if (addresses.length === 0 || !addresses.every(isIP)) {
    throw Object.assign(new Error(`${host} has no address`), { code: "ENOTFOUND" });
  }
  if (!addresses.every(isPublicAddress)) policy.checkPrivate(url);
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  const socket = addAbortSignal(signal, connector({ addresses, port }));
  // Whoever is using it hears of a failure; in between, nobody need.
  socket.on("error", () => {});
  if ((socket as Socket).connecting) await once(socket, "connect");
  return socket;
}

const CAUSES: ReadonlyArray<[code: RegExp, cause: string]> = [
  [/^(ENOTFOUND|EAI_)/, "its name was not found. Check the spelling"],
  [/^ECONNREFUSED/, "nothing is listening there. Check the port"],
  [/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/, "its TLS certificate can't be trusted"],
  [/^(ECONNRESET|EPIPE|ERR_STREAM_PREMATURE_CLOSE)/, "the connection was cut before the whole reply came"],
  [/^(Z_|ERR__ERROR_)/, "its compressed reply is damaged"],
  [/^HPE_/, "its reply is not valid HTTP"],
];

/** Why a connection failed. Node's own message would give away addresses inside the host's network. */
export function causeOf(error: unknown): string {
  const { code, cause } = (error ?? {}) as { code?: unknown; cause?: { code?: unknown } };
  const name = [code, cause?.code].find((each): each is string => typeof each === "string" && /^\w+$/.test(each));
  if (!name) return "the connection failed";
  return `${CAUSES.find(([pattern]) => pattern.test(name))?.[1] ?? "the connection failed"} (${name})`;
}
