import type * as Sdk from "@aws-sdk/client-s3";
import { assertCount, assertKeys, assertString, MAX_TIMER_MS } from "../../src/support/options.js";
import { sha256 } from "../../src/vfs/content.js";
import { remembered } from "../pace.js";
import { type Attempt, nameOf, request, statusOf } from "./s3-request.js";
import { type ByteRange, type ListedObject, ObjectStore, type TaggedBytes } from "./store.js";

const DEFAULT_TIMEOUT_MS = 15_000;
/** An upload shows no progress, so it is also given the time that it takes at 128 KB a second. */
const SLOWEST_UPLOAD_BYTES_PER_MS = 128;
/** The most that DeleteObjects takes. */
const DELETE_BATCH = 1000;

const CLIENT_DEFAULTS: Sdk.S3ClientConfig = {
  // Some compatible servers reject the SDK's default checksums, and the signature covers each body anyway.
  requestChecksumCalculation: "WHEN_REQUIRED",
  responseChecksumValidation: "WHEN_REQUIRED",
  // Asking first would cost each large upload a new connection and a round trip.
  expectContinueHeader: false,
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

  async read(key: string, range?: ByteRange): Promise<Uint8Array | null> {
    return (await this.download(key, range))?.bytes ?? null;
  }

  readTagged(key: string): Promise<TaggedBytes | null> {
    return this.download(key);
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    await this.upload(key, bytes);
  }

  swap(key: string, bytes: Uint8Array, tag: string | null): Promise<string | null> {
    return this.upload(key, bytes, tag === null ? { IfNoneMatch: "*" } : { IfMatch: tag });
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

  private download(key: string, range?: ByteRange): Promise<TaggedBytes | null> {
    const Range = range && `bytes=${range.offset}-${range.offset + range.size - 1}`;
    return this.send("read", key, async ({ sdk, client }, { abortSignal, progress }) => {
      try {
        const command = new sdk.GetObjectCommand({ Bucket: this.bucket, Key: this.prefix + key, Range });
        const { Body, ETag = "" } = await client.send(command, { abortSignal });
        const chunks: Uint8Array[] = [];
        for await (const chunk of Body as AsyncIterable<Uint8Array>) {
          chunks.push(chunk);
          progress();
        }
        return { bytes: Buffer.concat(chunks), tag: ETag };
      } catch (error) {
        if (nameOf(error) === "NoSuchKey") return null;
        if (statusOf(error) === 416) return { bytes: new Uint8Array(), tag: "" };
        throw error;
      }
    });
  }

  private async upload(
    key: string,
    bytes: Uint8Array,
    condition?: Pick<Sdk.PutObjectRequest, "IfMatch" | "IfNoneMatch">,
  ): Promise<string | null> {
    const hash = await sha256(bytes);
    const attempt = async ({ sdk, client }: Connection, { abortSignal }: Attempt): Promise<string | null> => {
      const input = { Bucket: this.bucket, Key: this.prefix + key, Body: bytes, ...condition };
      const command = new sdk.PutObjectCommand(input);
      // Given the hash, the signer doesn't work it out on the event loop.
      command.middlewareStack.add(
        (next) => (args) => {
          (args.request as { headers: Record<string, string> }).headers["x-amz-content-sha256"] = hash;
          return next(args);
        },
        { step: "build" },
      );
      try {
        return (await client.send(command, { abortSignal })).ETag ?? null;
      } catch (error) {
        const isRefused = statusOf(error) === 412 || statusOf(error) === 409 || nameOf(error) === "NoSuchKey";
        if (condition && isRefused) return null;
        throw error;
      }
    };
    return this.send("write", key, attempt, bytes.byteLength / SLOWEST_UPLOAD_BYTES_PER_MS);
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
    operation: (connection: Connection, attempt: Attempt) => Promise<T>,
    extraMs = 0,
  ): Promise<T> {
    const connection = await this.connect();
    const timeoutMs = Math.min(this.timeoutMs + extraMs, MAX_TIMER_MS);
    return request(`${verb} ${this.location}/${key}`, timeoutMs, (attempt) => operation(connection, attempt));
  }
}
