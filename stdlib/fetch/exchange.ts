import { unlessAborted } from "../../src/net/abort.js";
import { causeOf } from "../../src/net/dial.js";
import { originOf } from "../../src/net/origins.js";
import { NetworkRefusal, shownOrigin } from "../../src/net/policy.js";
import { EnvLimitError } from "../../src/workspace/limits.js";
import type { FetchCall } from "./arguments.js";
import { type Body, concatPaced } from "./body.js";
import type { Mask } from "./mask.js";
import type { FetchSettings } from "./options.js";
import { type Hop, type HttpReply, send } from "./transport.js";

export interface Exchange {
  settings: FetchSettings;
  call: FetchCall;
  body: Body | undefined;
  /** Told each secret that the servers on the way may know. */
  mask: Mask;
  cap: { bytes: number; name: string };
  signal: AbortSignal;
}

export type HttpAnswer = Omit<HttpReply, "body"> & { url: URL; bytes: Buffer };

const REDIRECTS = [301, 302, 303, 307, 308];

/** Makes a call's request and follows its redirects, checking each as if it were the first. */
export async function exchange(job: Exchange): Promise<HttpAnswer> {
  const { settings, call, body, mask, signal } = job;
  const { policy, credentials, maxRedirects } = settings;
  let hop: Hop = { url: call.url, method: call.method, headers: call.headers, body };
  for (let redirects = 0; ; redirects++) {
    await unlessAborted(policy.check(hop.url, hop.method), signal);
    if (redirects === 0 && call.credential !== undefined) {
      const { headers, secrets } = await unlessAborted(credentials.open(call.credential, hop.url), signal);
      mask.add(secrets);
      hop.headers = { ...hop.headers, ...headers };
    }
    mask.add(await unlessAborted(credentials.knownTo(hop.url, redirects === 0 ? call.credential : undefined), signal));
    signal.throwIfAborted();
    const reply = await explained(hop, signal, send(settings, hop, signal));
    const location = REDIRECTS.includes(reply.status) ? reply.headers.get("location") : undefined;
    if (location === undefined || call.redirect === "manual") {
      return { ...reply, url: hop.url, bytes: await explained(hop, signal, receive(hop, reply, job)) };
    }
    reply.body.destroy();
    const redirected = `${shownOrigin(hop.url)} redirected the request`;
    if (call.redirect === "error") throw new Error(`${redirected} (HTTP ${reply.status}), and redirect is "error".`);
    if (redirects === maxRedirects) {
      throw new EnvLimitError(`${redirected} more than ${maxRedirects} times (maxRedirects).`, "maxRedirects");
    }
    if (!URL.canParse(location, hop.url.href)) throw new Error(`${redirected} to something that is not a URL.`);
    hop = nextHop(hop, reply.status, location, mask);
  }
}

function nextHop(from: Hop, status: number, location: string, mask: Mask): Hop {
  const url = new URL(location, from.url);
  const refuse = (reason: string): never => {
    throw new Error(`${shownOrigin(from.url)} redirected the request, which was not followed: ${reason}`);
  };
  const becomesGet = status === 303 ? from.method !== "HEAD" : status < 303 && from.method === "POST";
  const kept = Object.entries(from.headers).filter(([name]) => !(becomesGet && name.startsWith("content-")));
  const hop = { url, headers: Object.fromEntries(kept), method: becomesGet ? "GET" : from.method };
  const body = becomesGet ? undefined : from.body;
  if (originOf(url) === originOf(from.url)) return { ...hop, body };
  if (mask.text(location) !== location) refuse("it would take a credential to another origin.");
  if (from.url.protocol === "https:" && url.protocol === "http:") refuse("it goes from HTTPS to HTTP.");
  if (body) refuse(`it would send the body to ${shownOrigin(url)}. If that is right, send it there yourself.`);
  return { ...hop, headers: {}, body };
}

/** The body, given up as soon as it passes the cap. */
async function receive({ url, method }: Hop, { status, headers, body }: HttpReply, job: Exchange): Promise<Buffer> {
  const { cap } = job;
  const tooLarge = (): Error => {
    const advice = "Ask for less, such as one page or a Range.";
    return new EnvLimitError(
      `${shownOrigin(url)} sent more than ${cap.bytes} bytes (${cap.name}). ${advice}`,
      cap.name,
    );
  };
  if (method !== "HEAD" && status !== 304 && Number(headers.get("content-length")) > cap.bytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > cap.bytes) throw tooLarge();
    chunks.push(chunk);
  }
  return concatPaced(chunks);
}

/** A transport's own message is dropped: it may quote headers, or addresses inside the host's network. */
async function explained<Result>({ url, method }: Hop, signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  try {
    return await unlessAborted(work, signal);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof NetworkRefusal || error instanceof EnvLimitError) throw error;
    throw new Error(`${method} ${shownOrigin(url)} failed: ${causeOf(error)}. Nothing was saved.`);
  }
}
