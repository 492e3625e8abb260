import type * as Sdk from "@aws-sdk/client-s3";
import { assertCount, assertKeys, assertString, MAX_TIMER_MS } from "../../src/support/options.js";
import { remembered } from "../../src/support/pace.js";
import { sha256 } from "../../src/vfs/content.js";
import { hasCode } from "../errors.js";
import { nameOf, type RequestAttempt, requestWithRetries, SLOWEST_BYTES_PER_MS, statusOf } from "./s3-request.js";
import { type ByteRange, type ListedObject, ObjectStore, type Replaceable, type TaggedBytes } from "./store.js";

const DEFAULT_TIMEOUT_MS = 15_000;
/** The most that DeleteObjects takes. */
const DELETE_BATCH = 1000;

const CLIENT_DEFAULTS: Sdk.S3ClientConfig = {
  // Some compatible servers reject the SDK's default checksums, and the signature covers each body anyway.
  requestChecksumCalculation: "WHEN_REQUIRED",
  responseChecksumValidation: "WHEN_REQUIRED",
  // Asking first would cost each large upload a new connection and a round trip.
  expectContinueHeader: false,
  // Each workspace limits its own requests. The SDK's pool of 50 would let a few that stall hold up the rest.
  requestHandler: { httpAgent: { maxSockets: Infinity }, httpsAgent: { maxSockets: Infinity } },
};

export interface S3StoreOptions {
  bucket: string;
  /** A folder in the bucket, such as "prod/agents". */
  prefix?: string;
  /** By default, a client that finds its region and credentials in the SDK's usual places. */
  client?: Sdk.S3Client | Sdk.S3ClientConfig;
  /** How long a request may be silent before it is tried again. The default is 15,000. */
  requestTimeoutMs?: number;
}

export const S3_OPTIONS = ["bucket", "prefix", "client", "requestTimeoutMs"];

interface Connection {
  sdk: typeof import("./s3-sdk.js");
  client: Sdk.S3Client;
}

/**
 * A store in an S3 bucket, or on any compatible server that has conditional writes. The SDK loads at first use.
 *
 * @example const workspace = await openWorkspace(s3Store({ bucket: "agents", prefix: "prod" }), "default");
 */
export function s3Store(options: S3StoreOptions): ObjectStore {
  assertKeys("s3Store", options, S3_OPTIONS);
  const { bucket, prefix = "", client = {}, requestTimeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (typeof bucket !== "string" || bucket === "" || /^s3:/i.test(bucket)) {
    throw new TypeError(`bucket must be a bucket's name, such as "agents", got ${JSON.stringify(bucket)}`);
  }
  assertString("prefix", prefix);
  const segments = prefix.split("/").filter(Boolean);
  if (segments.some((segment) => segment === "." || segment === "..")) {
    throw new TypeError(`prefix can't have a "." or ".." segment, got ${JSON.stringify(prefix)}`);
  }
  assertCount("requestTimeoutMs", requestTimeoutMs, 1);
  const folder = segments.map((segment) => `${segment}/`).join("");
  return new S3Store({ bucket, prefix: folder, client, requestTimeoutMs });
}

/** Middleware that gives a request a header, made from its body. */
function settingHeader(name: string, value: (body: string) => string) {
  return <Args extends { request: unknown }, Result>(next: (args: Args) => Result) =>
    (args: Args): Result => {
      const { headers, body } = args.request as { headers: Record<string, string>; body: string };
      headers[name] = value(body);
      return next(args);
    };
}

class S3Store extends ObjectStore {
  readonly location: string;
  private readonly bucket: string;
  private readonly prefix: string;
  private readonly timeoutMs: number;
  private readonly connect: () => Promise<Connection>;

  constructor({ bucket, prefix, client, requestTimeoutMs }: Required<S3StoreOptions>) {
    super();
    this.location = `s3://${bucket}/${prefix}`.slice(0, -1);
    this.bucket = bucket;
    this.prefix = prefix;
    this.timeoutMs = requestTimeoutMs;
    this.connect = remembered(async () => {
      // A client works only with the commands of its own copy of the SDK.
      if ("send" in client) return { sdk: await import("@aws-sdk/client-s3"), client };
      const sdk = await import("./s3-sdk.js");
      return { sdk, client: new sdk.S3Client({ ...CLIENT_DEFAULTS, ...client }) };
    });
  }

  async read(key: string, range?: ByteRange, signal?: AbortSignal): Promise<Uint8Array | null> {
    return (await this.download(key, range, signal))?.bytes ?? null;
  }

  readTagged(key: string): Promise<TaggedBytes | null> {
    return this.download(key);
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    await this.upload(key, bytes);
  }

  async swap(key: string, bytes: Uint8Array, tag: string | null): Promise<string | null> {
    return (await this.upload(key, bytes, tag)).tag;
  }

  protected async readToReplace(key: string): Promise<Replaceable> {
    const stored = await this.download(key);
    const replace: Replaceable["replace"] = async (bytes) => {
      const { tag, requests } = await this.upload(key, bytes, stored?.tag ?? null).catch((error: unknown) => {
        // A server with no conditional writes can still hold plain files.
        if (!hasCode(error, "unsupported") || statusOf((error as Error).cause) !== 501) throw error;
        return this.upload(key, bytes);
      });
      return tag !== null ? "written" : requests > 1 ? "unsure" : "refused";
    };
    return { bytes: stored?.bytes ?? null, replace };
  }

  async list(prefix: string): Promise<ListedObject[]> {
    return (await this.pages(prefix))
      .flatMap((page) => page.Contents ?? [])
      .map(({ Key = "", Size = 0, LastModified }) => ({
        key: Key.slice(this.prefix.length),
        size: Size,
        mtime: LastModified?.getTime() ?? 0,
      }));
  }

  async folders(prefix: string): Promise<string[]> {
    return (await this.pages(prefix, "/"))
      .flatMap((page) => page.CommonPrefixes ?? [])
      .map(({ Prefix = "" }) => Prefix.slice(this.prefix.length + prefix.length, -1));
  }

  async deleteAll(keys: readonly string[]): Promise<void> {
    for (let at = 0; at < keys.length; at += DELETE_BATCH) {
      const Objects = keys.slice(at, at + DELETE_BATCH).map((key) => ({ Key: this.prefix + key }));
      await this.send("delete", keys[at] ?? "", async ({ sdk, client }, { abortSignal }) => {
        const command = new sdk.DeleteObjectsCommand({ Bucket: this.bucket, Delete: { Objects, Quiet: true } });
        // Some servers demand the MD5, which the SDK no longer sends.
        const md5 = (body: string): string => process.getBuiltinModule("node:crypto").hash("md5", body, "base64");
        command.middlewareStack.add(settingHeader("content-md5", md5), { step: "build" });
        const [failure] = (await client.send(command, { abortSignal })).Errors ?? [];
        if (failure) throw Object.assign(new Error(`${failure.Key}: ${failure.Message}`), { name: failure.Code });
      });
    }
  }

  async server(): Promise<string> {
    const endpoint = await (await this.connect()).client.config.endpoint?.();
    const { AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL } = process.env;
    const host = endpoint ? `${endpoint.hostname}:${endpoint.port}` : (AWS_ENDPOINT_URL_S3 ?? AWS_ENDPOINT_URL);
    return `${host ?? "aws"}/${this.bucket}`;
  }

  private download(key: string, range?: ByteRange, signal?: AbortSignal): Promise<TaggedBytes | null> {
    const Range = range && `bytes=${range.offset}-${range.offset + range.size - 1}`;
    const attempt = async (
      { sdk, client }: Connection,
      { abortSignal, progress }: RequestAttempt,
    ): Promise<TaggedBytes | null> => {
      try {
        const command = new sdk.GetObjectCommand({ Bucket: this.bucket, Key: this.prefix + key, Range });
        const { Body, ETag = "" } = await client.send(command, { abortSignal });
        const chunks: Uint8Array[] = [];
        for await (const chunk of Body as AsyncIterable<Uint8Array>) {
          chunks.push(chunk);
          progress(chunk.length);
        }
        return { bytes: Buffer.concat(chunks), tag: ETag };
      } catch (error) {
        if (nameOf(error) === "NoSuchKey") return null;
        if (statusOf(error) === 416) return { bytes: new Uint8Array(), tag: "" };
        throw error;
      }
    };
    return this.send("read", key, attempt, { signal });
  }

  /** With `expected`, it is conditional, and the tag is `null` if it was refused. */
  private async upload(
    key: string,
    bytes: Uint8Array,
    expected?: string | null,
  ): Promise<{ tag: string | null; requests: number }> {
    const condition =
      expected === undefined ? undefined : expected === null ? { IfNoneMatch: "*" } : { IfMatch: expected };
    const hash = await sha256(bytes);
    let requests = 0;
    const attempt = async ({ sdk, client }: Connection, { abortSignal }: RequestAttempt): Promise<string | null> => {
      const input = { Bucket: this.bucket, Key: this.prefix + key, Body: bytes, ...condition };
      const command = new sdk.PutObjectCommand(input);
      // Given the hash, the signer doesn't work it out on the event loop.
      command.middlewareStack.add(
        settingHeader("x-amz-content-sha256", () => hash),
        { step: "build" },
      );
      requests++;
      try {
        return (await client.send(command, { abortSignal })).ETag ?? null;
      } catch (error) {
        requests += ((error as Sdk.S3ServiceException).$metadata?.attempts ?? 1) - 1;
        const isRefused = statusOf(error) === 412 || statusOf(error) === 409 || nameOf(error) === "NoSuchKey";
        if (condition && isRefused) return null;
        throw error;
      }
    };
    return { tag: await this.send("write", key, attempt, { bytes: bytes.byteLength }), requests };
  }

  private async pages(prefix: string, Delimiter?: string): Promise<Sdk.ListObjectsV2Output[]> {
    const pages: Sdk.ListObjectsV2Output[] = [];
    do {
      const ContinuationToken = pages.at(-1)?.NextContinuationToken;
      const input = { Bucket: this.bucket, Prefix: this.prefix + prefix, Delimiter, ContinuationToken };
      const page = await this.send("list", prefix, ({ sdk, client }, { abortSignal }) =>
        client.send(new sdk.ListObjectsV2Command(input), { abortSignal }),
      );
      pages.push(page);
    } while (pages.at(-1)?.NextContinuationToken);
    return pages;
  }

  private async send<T>(
    verb: string,
    key: string,
    operation: (connection: Connection, attempt: RequestAttempt) => Promise<T>,
    { bytes = 0, signal }: { bytes?: number; signal?: AbortSignal | undefined } = {},
  ): Promise<T> {
    const connection = await this.connect();
    const timeoutMs = Math.min(this.timeoutMs + bytes / SLOWEST_BYTES_PER_MS, MAX_TIMER_MS);
    return requestWithRetries(`${verb} ${this.location}/${key}`, { timeoutMs, signal }, (attempt) =>
      operation(connection, attempt),
    );
  }
}
