import { shown } from "../../src/support/arguments.js";
import { safeName } from "../../src/workspace/inbox.js";
import { distinctNames } from "../calls/unpack.js";
import type { Attachment } from "./api.js";
import { EML_TYPE, type Mail, MSG_TYPE } from "./mail.js";

export interface NamedPart extends Attachment {
  contentId?: string;
  content: Uint8Array;
}

/** For the parts that are commonly sent without a name. */
const EXTENSIONS: ReadonlyMap<string, string> = new Map([
  [EML_TYPE, ".eml"],
  [MSG_TYPE, ".msg"],
  ["text/plain", ".txt"],
  ["text/calendar", ".ics"],
  ["image/jpeg", ".jpg"],
  ["image/svg+xml", ".svg"],
]);

function extensionFor(contentType: string): string {
  const subtype = /\/(?:x-)?(pdf|zip|png|gif|webp|tiff|csv|html|xml|json)$/.exec(contentType)?.[1];
  return EXTENSIONS.get(contentType) ?? (subtype ? `.${subtype}` : "");
}

/** Apple Mail marks every PDF and photo `inline`, so only a picture that the body refers to counts as that. */
export function namedPartsOf({ parts, html = "" }: Mail): NamedPart[] {
  const referred = new Set(Array.from(html.matchAll(/cid:([^"'\s>)]+)/gi), ([, id]) => id));
  const names = distinctNames(
    parts.map(({ name, contentType }) => safeName(name, extensionFor(contentType))),
    (name) => name.toLowerCase(),
  );
  return parts.map(({ contentType, contentId, content }, index) => ({
    name: names[index] ?? "",
    bytes: content.length,
    contentType,
    inline: referred.has(contentId),
    ...(contentId && { contentId }),
    content,
  }));
}

/** The attachments that hold more of the message. */
export function containerNotes(attachments: readonly Attachment[]): string[] {
  const about = (kind: RegExp, advice: string): string[] => {
    const names = attachments
      .filter(({ name, contentType }) => kind.test(`${contentType} ${name}`))
      .map(({ name }) => name);
    return names.length > 0 ? [`${shown(names)}: ${advice}`] : [];
  };
  return [
    ...about(
      /\.(eml|msg)$|^message\/rfc822 /i,
      "attached mail. Call extract on its saved path for its text and attachments.",
    ),
    ...about(
      /ms-tnef | winmail\.dat$/i,
      "Outlook's own wrapping, which can't be opened here. Ask for the files inside it.",
    ),
    ...about(
      /pkcs7-mime |pgp-encrypted /i,
      "encrypted or sealed content, which can't be read here. Ask for a plain copy.",
    ),
  ];
}
