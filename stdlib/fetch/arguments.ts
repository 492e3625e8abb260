import * as z from "zod/mini";
import { checkArguments, pathArgument, shown } from "../../src/support/arguments.js";
import { HEADER_NAME, HEADER_VALUE } from "./credentials.js";

export type FetchFunction = "request" | "download" | "upload";

/** They frame the message, pick another host or method than the one checked, or speak to a proxy. */
const RESERVED_HEADER =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|proxy-.*|x-http-method(-override)?|x-method-override)$/;
/** The first opens a tunnel, and the others echo a request's credentials. */
const REFUSED_METHODS = ["CONNECT", "TRACE", "TRACK"];
const BODIES = ["body", "json", "bodyPath", "form", "multipart"] as const;

const field = z.union([z.string(), z.number(), z.boolean()]);
const part = z
  .strictObject({
    name: z.string(),
    value: z.optional(field),
    path: z.optional(pathArgument),
    filename: z.optional(z.string()),
    contentType: z.optional(z.string().check(z.regex(HEADER_VALUE, "a media type"))),
  })
  .check(z.refine(({ value, path }) => (value === undefined) !== (path === undefined), "given a value or a path"));
const common = {
  headers: z.optional(z.record(z.string(), z.unknown())),
  credential: z.optional(z.string()),
  overwrite: z.optional(z.boolean()),
  redirect: z.optional(z.enum(["follow", "manual", "error"])),
  timeoutMs: z.optional(z.int().check(z.positive())),
};
const sending = {
  ...common,
  method: z.optional(z.string().check(z.regex(HEADER_NAME, 'a method such as "POST"'))),
  output: z.optional(pathArgument),
};
const everything = z.strictObject({
  ...sending,
  throwOnHttpError: z.optional(z.boolean()),
  body: z.optional(z.union([z.string(), z.instanceof(Uint8Array)])),
  json: z.optional(z.unknown()),
  bodyPath: z.optional(pathArgument),
  form: z.optional(z.record(z.string(), z.union([field, z.array(field)]))),
  multipart: z.optional(z.array(part)),
});

type Given = z.output<typeof everything> & { url: string };
export type FetchCall = Omit<Given, "url" | "method" | "headers"> & {
  url: URL;
  method: string;
  headers: Record<string, string>;
};

const READERS: Record<FetchFunction, (args: unknown[]) => Given> = {
  request(args) {
    const { url, options } = checkArguments('request("https://example.com/api", { method: "POST", json: {} })', args, {
      url: z.string(),
      options: z.prefault(everything, {}),
    });
    return { ...options, url };
  },
  download(args) {
    const { url, output, options } = checkArguments('download("https://example.com/a.csv", "/tmp/a.csv")', args, {
      url: z.string(),
      output: pathArgument,
      options: z.prefault(z.strictObject(common), {}),
    });
    return { ...options, url, output, throwOnHttpError: true };
  },
  upload(args) {
    const { input, url, options } = checkArguments('upload("/out/a.pdf", "https://example.com/a.pdf")', args, {
      input: pathArgument,
      url: z.string(),
      options: z.prefault(z.strictObject(sending), {}),
    });
    return { ...options, method: options.method ?? "PUT", url, bodyPath: input, throwOnHttpError: true };
  },
};

/** No message here shows a value, which may be a key. */
function headersOf(given: Record<string, unknown>): Record<string, string> {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  const headers = entries.map(([key, value]) => {
    const name = key.toLowerCase();
    if (!HEADER_NAME.test(name)) throw new TypeError(`headers takes names such as "Accept", with no space or colon.`);
    if (RESERVED_HEADER.test(name)) throw new TypeError(`the ${key} header can't be set. Leave it out.`);
    if (typeof value === "object") {
      throw new TypeError(`headers.${key} must be a string. To send a secret, pass { credential: "its alias" }.`);
    }
    if (!HEADER_VALUE.test(String(value))) {
      throw new TypeError(`headers.${key} must be one line of Latin-1 text. Use encodeURIComponent for other text.`);
    }
    return [name, String(value)];
  });
  return Object.fromEntries(headers);
}

/** Any of the three functions' arguments, checked, as one request. */
export function callOf(name: FetchFunction, args: unknown[]): FetchCall {
  const given = READERS[name](args);
  if (!URL.canParse(given.url)) {
    throw new TypeError(`url must be whole, such as "https://example.com/a", got ${shown(given.url.split("?")[0])}.`);
  }
  const method = given.method?.toUpperCase() ?? "GET";
  if (REFUSED_METHODS.includes(method)) throw new TypeError(`the method ${method} is never allowed.`);
  const bodies = BODIES.filter((kind) => given[kind] !== undefined);
  if (bodies.length > 1) throw new TypeError(`a request has one body, got ${bodies.join(" and ")}.`);
  if (bodies.length > 0 && (method === "GET" || method === "HEAD")) {
    throw new TypeError(`a ${method} request can't have a body, got ${bodies[0]}. Add method: "POST".`);
  }
  return { ...given, url: new URL(given.url), method, headers: headersOf(given.headers ?? {}) };
}
