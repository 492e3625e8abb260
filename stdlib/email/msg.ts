import { decompressRTF } from "@kenjiuno/decompressrtf";
import library, { type FieldsData } from "@kenjiuno/msgreader";
import { deEncapsulateSync } from "rtf-stream-parser";
import { shown } from "../../src/support/arguments.js";
import { decodeText } from "../../src/support/text.js";
import { damaged } from "../formats/damage.js";
import type { Address } from "./api.js";
import { readEml } from "./eml.js";
import { type Mail, type MailPart, MSG_TYPE, mailAddressOf } from "./mail.js";

const MsgReader = library.default;
type Reader = InstanceType<typeof MsgReader>;
type Body = Pick<Mail, "text" | "html" | "parts" | "faults">;

const SECTOR_BYTES = 512;
const WESTERN = 1252;
/** The Windows code pages whose standard names are not `windows-<number>` or `iso-8859-<number>`. */
const ENCODINGS: Readonly<Record<number, string>> = {
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  20127: "windows-1252",
  20866: "koi8-r",
  21866: "koi8-u",
  50220: "iso-2022-jp",
  50221: "iso-2022-jp",
  50222: "iso-2022-jp",
  51932: "euc-jp",
  51949: "euc-kr",
  54936: "gb18030",
  65001: "utf-8",
};
/** Outlook keeps 8-bit properties in the Windows code page for the language of the one that the mail came in. */
const STORED_AS: Readonly<Record<number, number>> = {
  20866: 1251,
  21866: 1251,
  28592: 1250,
  28595: 1251,
  50220: 932,
  50221: 932,
  50222: 932,
  51932: 932,
  65001: WESTERN,
};

function encodingOf(codePage: number): string {
  return ENCODINGS[codePage] ?? (codePage > 28590 ? `iso-8859-${codePage - 28590}` : `windows-${codePage}`);
}

/** The code page is itself a property, so the file is read twice. */
function open(bytes: Uint8Array): Reader {
  if (bytes.length % SECTOR_BYTES !== 0) throw new Error("its end is missing, as after an interrupted upload");
  const { buffer } = new Uint8Array(bytes);
  const { messageCodepage, internetCodepage = WESTERN } = new MsgReader(buffer).getFileData();
  const reader = new MsgReader(buffer);
  reader.parserConfig = {
    ansiEncoding: encodingOf(messageCodepage ?? STORED_AS[internetCodepage] ?? internetCodepage),
  };
  return reader;
}

/** Outlook often keeps the HTML, or the only body, wrapped in RTF. */
function unwrapRtf(compressed: Uint8Array): Partial<Body> {
  const rtf = Buffer.from(decompressRTF(Array.from(compressed)));
  if (!/\\from(html|text)/.test(rtf.toString("latin1", 0, 1024))) {
    return {
      parts: [{ name: "body.rtf", contentType: "application/rtf", contentId: undefined, content: rtf }],
      faults: ["The body is only in RTF, so it is not in text. It is the attachment body.rtf."],
    };
  }
  const decode = (bytes: Buffer, name: string): string =>
    decodeText(bytes, { encoding: encodingOf(Number(/^cp(\d+)$/.exec(name)?.[1] ?? 65001)) });
  const { mode, text } = deEncapsulateSync(rtf, { decode, warn: () => {} });
  return { [mode]: String(text) };
}

function bodyOf({ body, bodyHtml, html, compressedRtf, internetCodepage = 65001 }: FieldsData): Body {
  const found: Body = { text: body || undefined, html: bodyHtml, parts: [], faults: [] };
  try {
    found.html ??= html && decodeText(html, { encoding: encodingOf(internetCodepage) });
    const wrapped = !found.html && compressedRtf ? unwrapRtf(compressedRtf) : {};
    return found.text ? { ...found, html: found.html ?? wrapped.html } : { ...found, ...wrapped };
  } catch {
    return { ...found, faults: [`The formatted body is damaged${body ? ", so only the plain one is given" : ""}.`] };
  }
}

function partOf(reader: Reader, attachment: FieldsData): MailPart {
  const { fileName, fileNameShort, name, innerMsgContentFields: inner } = attachment;
  const subject = (inner?.subject || name || "message").replace(/[/\\]/g, "_");
  return {
    name: inner ? `${subject}.msg` : fileName || name || fileNameShort || "",
    contentType: inner ? MSG_TYPE : attachment.attachMimeTag || "application/octet-stream",
    contentId: attachment.pidContentId,
    content: reader.getAttachment(attachment).content,
  };
}

/** Inside a company an address is a directory path, and the real one is in another property. */
function smtp(...candidates: Array<string | undefined>): string | undefined {
  return candidates.find((address) => address?.includes("@")) ?? candidates.find(Boolean);
}

async function mailOf(reader: Reader, path: string): Promise<Mail> {
  const fields = reader.getFileData();
  const { attachments = [], recipients = [], senderName } = fields;
  // The headers that a received message came with. A draft or a sent one has none.
  const received = await readEml(Buffer.from(`${fields.headers?.trim() ?? ""}\n\n`), path);
  const sentTo = (kind: "to" | "cc" | "bcc"): Address[] =>
    recipients
      .filter(({ recipType = "to" }) => recipType === kind)
      .map(({ name, smtpAddress, email }) => mailAddressOf(name, smtp(smtpAddress, email)));
  const sender = smtp(fields.senderSmtpAddress, fields.senderEmail, received.from?.address);
  const time = fields.clientSubmitTime ?? fields.messageDeliveryTime;
  const isHeld = ({ dataId, innerMsgContent }: FieldsData): boolean => dataId !== undefined || innerMsgContent === true;
  const linked = attachments.filter((each) => !isHeld(each)).map(({ fileName, name }) => fileName ?? name);
  const body = bodyOf(fields);
  return {
    ...received,
    ...body,
    format: "msg",
    subject: fields.subject ?? received.subject,
    from: sender || senderName ? mailAddressOf(senderName, sender) : undefined,
    to: sentTo("to"),
    cc: sentTo("cc"),
    bcc: sentTo("bcc"),
    date: time ? new Date(time).toISOString() : received.date,
    messageId: fields.messageId ?? received.messageId,
    parts: [...attachments.filter(isHeld).map((attachment) => partOf(reader, attachment)), ...body.parts],
    faults: [...body.faults, ...(linked.length > 0 ? [`${shown(linked)} are links, not files. Ask for them.`] : [])],
  };
}

export async function readMsg(bytes: Uint8Array, path: string): Promise<Mail> {
  try {
    return await mailOf(open(bytes), path);
  } catch (error) {
    throw damaged(path, error);
  }
}
