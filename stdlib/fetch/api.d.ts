export interface Options {
  headers?: Record<string, string>;
  /** The alias of a credential that the application holds. Its headers are added for you. */
  credential?: string;
  /** Needed to replace a file that exists. */
  overwrite?: boolean;
  /** Default "follow". "manual" gives the 3xx reply itself. */
  redirect?: "follow" | "manual" | "error";
  /** It can shorten the application's limit, but not lengthen it. */
  timeoutMs?: number;
}
type Field = string | number | boolean;
/** Give at most one of body, json, bodyPath, form and multipart. */
export interface RequestOptions extends Options {
  /** Default "GET". */
  method?: string;
  /** Where the reply's body goes. Default: a new file in /tmp/fetch. */
  output?: string;
  throwOnHttpError?: boolean;
  body?: string | Uint8Array;
  json?: unknown;
  /** A file to send as it is. */
  bodyPath?: string;
  form?: Record<string, Field | Field[]>;
  /** Each part has a value or a path. */
  multipart?: Array<{ name: string; value?: Field; path?: string; filename?: string; contentType?: string }>;
}
export interface Result {
  /** The file that holds the reply's body. */
  path: string;
  status: number;
  /** Whether the status is 2xx. */
  ok: boolean;
  bytes: number;
  contentType: string | null;
  /** Those that the application lets you see, in lower case. */
  headers: Record<string, string>;
}
/** Any status is a result: check `ok`. */
export function request(url: string, options?: RequestOptions): Promise<Result>;
/** A GET. Throws unless the status is 2xx, and then leaves `output` alone. */
export function download(url: string, output: string, options?: Options): Promise<Result>;
/** Sends a file, by default with PUT. Throws unless the status is 2xx. */
export function upload(
  input: string,
  url: string,
  options?: Options & { method?: string; output?: string },
): Promise<Result>;
