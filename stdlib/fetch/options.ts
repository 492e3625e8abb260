import { NETWORK_OPTIONS, type NetworkOptions, NetworkPolicy } from "../../src/net/policy.js";
import { listOf, settleLimits } from "../../src/support/options.js";
import { checkStore, type SecretStore } from "../calls/secrets.js";
import { type Credential, Credentials } from "./credentials.js";

export interface FetchOptions extends NetworkOptions {
  /** Replaces the transport, and with it the checks of addresses. It must not follow redirects. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  /** Stops every request, now and later. */
  signal?: AbortSignal | undefined;
  /** For one call, with its redirects and its body. Default 30,000. */
  timeoutMs?: number | undefined;
  /** After decompression. Default 32 MiB. */
  maxResponseBytes?: number | undefined;
  /** Default 32 MiB. */
  maxUploadBytes?: number | undefined;
  /** Default 5. */
  maxRedirects?: number | undefined;
  /** For each environment; further calls wait their turn. Default 4. */
  maxConcurrentRequests?: number | undefined;
  /** The response headers that scripts see. */
  responseHeaders?: readonly string[] | undefined;
  secretStore?: SecretStore | undefined;
  credentials?: Readonly<Record<string, Credential>> | undefined;
}

const LIMITS = {
  timeoutMs: 30_000,
  maxResponseBytes: 32 * 2 ** 20,
  maxUploadBytes: 32 * 2 ** 20,
  maxRedirects: 5,
  maxConcurrentRequests: 4,
};
const RESPONSE_HEADERS = ["content-type", "content-length", "content-encoding", "last-modified", "retry-after"];

export type FetchSettings = typeof LIMITS &
  Pick<FetchOptions, "fetch" | "signal"> & {
    policy: NetworkPolicy;
    credentials: Credentials;
    responseHeaders: string[];
  };

export function settleFetchOptions(options: FetchOptions): FetchSettings {
  const limits = settleLimits("fetchFiles", options, {
    limits: LIMITS,
    others: [...NETWORK_OPTIONS, "fetch", "signal", "responseHeaders", "secretStore", "credentials"],
    mayBeZero: ["maxRedirects", "maxUploadBytes"],
  });
  const { fetch, signal, responseHeaders = RESPONSE_HEADERS, secretStore, credentials = {} } = options;
  checkStore("fetchFiles: secretStore", secretStore);
  return {
    ...{ ...limits, fetch, signal },
    policy: new NetworkPolicy("fetchFiles", options),
    credentials: new Credentials(credentials, secretStore),
    responseHeaders: listOf("fetchFiles: responseHeaders", responseHeaders).map((name) => name.toLowerCase()),
  };
}
