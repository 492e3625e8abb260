import { decodeText } from "../../../../src/support/text.js";
import type { Part } from "../../opc/package.js";
import { textOfHtml } from "../../text/html.js";

function declaredEncoding(text: string): string | undefined {
  return /charset=["']?([\w-]+)/i.exec(text)?.[1];
}

function pageText(bytes: Buffer, headers = ""): string {
  return textOfHtml(decodeText(bytes, { encoding: declaredEncoding(headers + bytes.toString("latin1", 0, 1024)) }));
}

/** The page in a web archive (.mht), which is how converters from HTML save a whole document. */
function archiveText(bytes: Buffer): string | undefined {
  const source = bytes.toString("latin1");
  const boundary = /boundary="?([^"\r\n;]+)/i.exec(source)?.[1];
  for (const section of boundary ? source.split(`--${boundary}`) : [source]) {
    const end = section.search(/\r?\n\r?\n/);
    const [headers, body] = [section.slice(0, end), section.slice(end)];
    if (!/^content-type:\s*text\/html/im.test(headers)) continue;
    if (/encoding:\s*base64/i.test(headers)) return pageText(Buffer.from(body, "base64"), headers);
    const unquote = (_: string, hex?: string): string => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "");
    const page = /quoted-printable/i.test(headers) ? body.replace(/=(?:([\dA-F]{2})|\r?\n)/g, unquote) : body;
    return pageText(Buffer.from(page, "latin1"), headers);
  }
  return undefined;
}

/** The text of a web page or text file that Word pastes in when it opens the document. Undefined if it can't be read. */
export function chunkText(part: Part): string | undefined {
  const [kind, bytes] = [`${part.contentType} ${part.name}`, Buffer.from(part.bytes())];
  try {
    if (/rfc822|\.mht/i.test(kind)) return archiveText(bytes);
    if (/html/i.test(kind)) return pageText(bytes);
    return /text\/plain/.test(kind) ? decodeText(bytes) : undefined;
  } catch {
    return undefined;
  }
}
