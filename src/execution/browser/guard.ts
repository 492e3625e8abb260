import { causeOf } from "../../net/dial.js";
import { originOf } from "../../net/origins.js";
import { type NetworkPolicy, NetworkRefusal, shownOrigin } from "../../net/policy.js";

/** Where Chromium's own traffic is sent. It is never looked up. */
export const NOWHERE = "nowhere.invalid";

const KEPT_TROUBLES = 10;
/** Of origins and of request ids. A page can make any number of both. */
const REMEMBERED = 2000;

function remember(set: Set<string>, item: string): void {
  if (set.add(item).size > REMEMBERED) set.delete(set.values().next().value as string);
}

/**
 * One session's use of the policy. The browser reports each request, whole, before it is made; the proxy sees each
 * connection, but of an encrypted one only the origin.
 */
export class Guard {
  readonly policy: NetworkPolicy;
  private readonly approved = new Set<string>();
  private readonly secureRequests = new Set<string>();
  private readonly troubles = new Set<string>();

  constructor(policy: NetworkPolicy) {
    this.policy = policy;
  }

  /** Whether the browser may make a request. `after` is the id of the one that redirected to it. */
  async allows(request: { id: string; after: string | undefined; url: string; method: string }): Promise<boolean> {
    if (!URL.canParse(request.url)) return false;
    const url = new URL(request.url);
    try {
      if (url.protocol === "http:" && this.secureRequests.has(request.after ?? "")) {
        throw new NetworkRefusal(url, "a redirect can't go from HTTPS to HTTP.");
      }
      await this.policy.check(url, request.method);
    } catch (error) {
      this.note(url, error);
      return false;
    }
    remember(this.approved, originOf(url));
    if (url.protocol === "https:") remember(this.secureRequests, request.id);
    return true;
  }

  /** Checks a connection that no reported request accounts for. */
  async checkConnection(url: URL, method: string): Promise<void> {
    if (!this.approved.has(originOf(url))) await this.policy.check(url, method);
  }

  /** Keeps the reason for a failure, of which the page is told nothing. */
  note(url: URL, error: unknown): void {
    if (this.troubles.size === KEPT_TROUBLES) return;
    this.troubles.add(
      error instanceof NetworkRefusal ? error.message : `${shownOrigin(url)} failed: ${causeOf(error)}.`,
    );
  }

  takeTroubles(): string[] {
    const troubles = [...this.troubles];
    this.troubles.clear();
    return troubles;
  }
}
