import { TextDecoder } from "@exodus/bytes/encoding.js";
import PostalMime, { type Attachment, decodeWords, type Email, type Address as Mailboxes } from "postal-mime";
import { asBuffer } from "../../src/support/bytes.js";
import type { Address } from "./api.js";
import { headersStart } from "./kind.js";
import { EML_TYPE, type Mail, type MailPart, mailAddressOf } from "./mail.js";

/** A message of a mailbox file starts with `From sender date`, and then its headers. */
const NEXT_MESSAGE = /\n\r?\nFrom \S+ .{0,40}\d\d:\d\d.{0,40}\r?\n[\w-]+:/;

/** postal-mime uses the global decoder, and Node 20's misreads € and curly quotes in windows-1252. */
async function withStandardDecoder<Result>(work: () => Promise<Result>): Promise<Result> {
  const own = globalThis.TextDecoder;
  Object.assign(globalThis, { TextDecoder });
  try {
    return await work();
  } finally {
    globalThis.TextDecoder = own;
  }
}

function addressesOf(list: readonly Mailboxes[] = []): Address[] {
  return list.flatMap((entry) => entry.group ?? [entry]).map(({ name, address }) => mailAddressOf(name, address));
}

function headersOf({ headers }: Email): Record<string, string> {
  const joined = new Map<string, string>();
  for (const { key, value } of headers)
    joined.set(key, (joined.has(key) ? `${joined.get(key)}\n` : "") + decodeWords(value));
  return Object.fromEntries(joined);
}

/** A forwarded message seldom has a file name, so it is named for its subject. */
async function forwardedName(content: Uint8Array): Promise<string> {
  const end = asBuffer(content)
    .toString("latin1")
    .search(/\n\r?\n/);
  const { subject = "message" } = await PostalMime.parse(end === -1 ? content : content.subarray(0, end));
  return `${subject.replace(/[/\\]/g, "_")}.eml`;
}

async function partOf({ filename, mimeType, contentId, content: given }: Attachment): Promise<MailPart> {
  const content = new Uint8Array(given as ArrayBuffer);
  const name = filename ?? (mimeType === EML_TYPE ? await forwardedName(content) : "");
  return { name, contentType: mimeType, contentId: contentId?.replace(/^<|>$/g, ""), content };
}

function isCutShort(bytes: Uint8Array, contentType = ""): boolean {
  const [, quoted, bare] = /^multipart\/.*?\bboundary=(?:"([^"]+)"|([^\s;]+))/is.exec(contentType) ?? [];
  return (quoted ?? bare) !== undefined && !asBuffer(bytes).includes(`--${quoted ?? bare}--`);
}

export function readEml(bytes: Uint8Array, path: string): Promise<Mail> {
  const start = headersStart(bytes);
  if (asBuffer(bytes).subarray(0, start).includes("From ") && NEXT_MESSAGE.test(asBuffer(bytes).toString("latin1"))) {
    throw new Error(`${path} is a mailbox of several messages. Split it at its "From " lines, and read each one.`);
  }
  return withStandardDecoder(async () => {
    const email = await PostalMime.parse(bytes.subarray(start), { forceRfc822Attachments: true }).catch((cause) => {
      throw new Error(`${path} can't be read: ${cause.message}. Ask for its attachments by themselves.`, { cause });
    });
    const headers = headersOf(email);
    return {
      format: "eml",
      subject: email.subject ?? "",
      from: addressesOf(email.from && [email.from])[0],
      to: addressesOf(email.to),
      cc: addressesOf(email.cc),
      bcc: addressesOf(email.bcc),
      replyTo: addressesOf(email.replyTo),
      date: email.date,
      messageId: email.messageId,
      headers,
      text: email.text,
      html: email.html,
      parts: await Promise.all(email.attachments.map(partOf)),
      faults: isCutShort(bytes, headers["content-type"])
        ? ["The message's end is missing, so its last part may be cut short and others lost. Ask for a fresh copy."]
        : [],
    };
  });
}
