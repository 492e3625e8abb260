import { assertCount, assertKeys, shown } from "../vfs/options.js";

/** Node's timers wrap round above this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * Refuses an option that is neither a limit nor one of `others`, since a misspelt rule would allow everything, and
 * gives the limits with their defaults.
 */
export function settleLimits<Limits extends Record<string, number>>(
  what: string,
  options: object,
  known: { limits: Limits; others: readonly string[]; mayBeZero?: readonly string[] },
): Limits {
  assertKeys(what, options, [...known.others, ...Object.keys(known.limits)]);
  const settled = Object.entries(known.limits).map(([name, usual]) => {
    const value = (options as Record<string, number | undefined>)[name] ?? usual;
    assertCount(`${what}: ${name}`, value, known.mayBeZero?.includes(name) ? 0 : 1);
    return [name, name.endsWith("Ms") ? Math.min(value, MAX_TIMER_MS) : value];
  });
  return Object.fromEntries(settled) as Limits;
}

export function listOf(what: string, given: unknown): string[] {
  if (Array.isArray(given) && given.every((item) => typeof item === "string")) return given;
  throw new TypeError(`${what} must be an array of strings, got ${shown(given)}`);
}

/** A host name as rules compare it: `example.com.` is `example.com`. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/\.+$/, "");
}

export function originOf(url: URL): string {
  return `${url.protocol}//${hostOf(url)}${url.port && `:${url.port}`}`;
}

export function originsIn(what: string, given: unknown): Set<string> {
  const origins = listOf(what, given).map((text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !url.host.includes("*")) {
      return originOf(url);
    }
    const got = url?.username || url?.password ? "a URL with a user name or password" : shown(text);
    throw new TypeError(`${what} takes exact origins with no path, such as "https://api.example.com", got ${got}`);
  });
  return new Set(origins);
}

/** A test for the hosts that a list names: `example.com` is that host alone, and `*.example.com` its subdomains. */
export function domainsIn(what: string, given: unknown): (host: string) => boolean {
  const rules = listOf(what, given).map((text) => {
    const [, wildcard, name] = /^(\*\.)?([^\s*/\\:@?#]+|\[[\da-f:.]+\])$/i.exec(text) ?? [];
    if (!name || name.startsWith(".") || !URL.canParse(`http://${name}`)) {
      throw new TypeError(`${what} takes names such as "example.com" or "*.example.com", got ${shown(text)}`);
    }
    return { wildcard, name: hostOf(new URL(`http://${name}`)) };
  });
  return (host) => rules.some(({ wildcard, name }) => (wildcard ? host.endsWith(`.${name}`) : host === name));
}
