import { listOf, shown } from "../support/options.js";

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

/** A test for the hosts that a list names: `example.com` is that host alone, `*.example.com` its subdomains, `*` any. */
export function domainsIn(what: string, given: unknown): (host: string) => boolean {
  const rules = listOf(what, given).map((text) => {
    if (text === "*") return () => true;
    const [, wildcard, name] = /^(\*\.)?([^\s*/\\:@?#]+|\[[\da-f:.]+\])$/i.exec(text) ?? [];
    if (!name || name.startsWith(".") || !URL.canParse(`http://${name}`)) {
      throw new TypeError(`${what} takes names such as "example.com" or "*.example.com", got ${shown(text)}`);
    }
    const named = hostOf(new URL(`http://${name}`));
    return (host: string) => (wildcard ? host.endsWith(`.${named}`) : host === named);
  });
  return (host) => rules.some((matches) => matches(host));
}
