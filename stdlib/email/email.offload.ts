import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import type { TextSection } from "../../src/support/findings.js";
import { decodeText } from "../../src/support/text.js";
import type { Outcome } from "../calls/engine-call.js";
import { namedByGlob } from "../calls/unpack.js";
import { type Inputs, input } from "../formats/inputs.js";
import type { Message, Summary } from "./api.js";
import { containerNotes, type NamedPart, namedPartsOf } from "./attachments.js";
import { hasHeader, isMsg } from "./kind.js";
import type { Mail } from "./mail.js";

/** A message whose attachments are still to be saved. */
export interface Unsaved extends Omit<Message, "attachments"> {
  attachments: NamedPart[];
}

interface Opened {
  mail: Mail;
  text: string;
  attachments: NamedPart[];
  summary: Omit<Summary, "attachments">;
}

const LINE_FEED = 0x0a;
const RETURN = 0x0d;

async function read(given: Uint8Array, path: string): Promise<Mail> {
  if (isMsg(given)) return (await import("./msg.js")).readMsg(given, path);
  const isUtf16 = (given[0] ?? 0) + (given[1] ?? 0) === 0xff + 0xfe;
  const saved = isUtf16 ? Buffer.from(decodeText(given, { path })) : given;
  // With only carriage returns, as on old Macs, the whole message would be one header.
  const bytes = saved.includes(LINE_FEED) ? saved : saved.map((byte) => (byte === RETURN ? LINE_FEED : byte));
  if (hasHeader(bytes, "from|to|subject|date|received|content-type"))
    return (await import("./eml.js")).readEml(bytes, path);
  const reason =
    bytes.length === 0 ? "it is empty" : "it is neither an Outlook message nor text that starts with mail headers";
  throw new Error(`${path} is not an .eml or .msg file: ${reason}. Use the describe tool to see what it is.`);
}

async function open(inputs: Inputs, path: string): Promise<Opened> {
  const bytes = input(inputs, path);
  const mail = await read(bytes, path);
  const { format, subject, from, to, cc, date, messageId, html } = mail;
  const body = html && !mail.text?.trim() ? (await import("../formats/text/html.js")).textOfHtml(html) : mail.text;
  const text = body?.replaceAll("\r\n", "\n") ?? "";
  const summary = {
    ...{ path, format, bytes: bytes.length, subject, ...(from && { from }), to, cc },
    ...(date && { date }),
    ...(messageId && { messageId }),
    textCharacters: text.length,
    hasHtml: Boolean(html),
  };
  return { mail, text, attachments: namedPartsOf(mail), summary };
}

function noted(notes: readonly string[]): { note?: string } {
  return notes.length > 0 ? { note: notes.join(" ") } : {};
}

export async function describe(args: unknown[], inputs: Inputs): Promise<Outcome<Summary>> {
  const { path } = checkArguments('describe("/inbox/message.eml")', args, { path: pathArgument });
  const { mail, attachments, summary } = await open(inputs, path);
  const listed = attachments.map(({ name, bytes, contentType, inline }) => ({ name, bytes, contentType, inline }));
  return { result: { ...summary, attachments: listed, ...noted([...mail.faults, ...containerNotes(listed)]) } };
}

export async function extract(args: unknown[], inputs: Inputs): Promise<Outcome<Unsaved>> {
  const { path, options } = checkArguments(
    'extract("/inbox/message.eml", { dir: "/tmp/mail", include: "*.pdf" })',
    args,
    {
      path: pathArgument,
      options: optionsOf({
        dir: z.optional(pathArgument),
        include: z.optional(pathArgument),
        inline: z.optional(z.boolean()),
      }),
    },
  );
  const { mail, text, attachments: all, summary } = await open(inputs, path);
  const { dir = `${path.replace(/\.[^./]*$/, "")}.attachments`, include } = options;
  const matched = include ? await namedByGlob(include, all) : all;
  const attachments = matched.filter(({ inline }) => options.inline || !inline);
  const pictures = matched.length - attachments.length;
  const notes = [...mail.faults, ...containerNotes(all)];
  if (pictures > 0) notes.push(`${pictures} picture(s) in the body were not saved: { inline: true } saves them.`);
  if (matched.length === 0 && all.length > 0) {
    notes.push(`${shown(include)} matches none of the attachments: ${shown(all.map(({ name }) => name))}.`);
  }
  const { bcc, replyTo, html, headers } = mail;
  return {
    result: { ...summary, bcc, replyTo, text, ...(html && { html }), headers, dir, attachments, ...noted(notes) },
    warnings: mail.faults.map((fault) => `${path}: ${fault}`),
  };
}

export async function sections([path]: [string], inputs: Inputs): Promise<Outcome<TextSection[]>> {
  const { mail, text } = await open(inputs, path);
  return {
    result: [
      { where: "subject", text: mail.subject },
      { where: "body", text },
    ],
  };
}
