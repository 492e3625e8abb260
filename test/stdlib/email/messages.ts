import cfb from "cfb";

const HEAD = ["From: Ana <ana@example.com>", "To: ben@example.com", "Subject: Files", "MIME-Version: 1.0"];

/** Headers and a body, one byte to a character. */
export const part = (headers: string[], body: string) => `${headers.join("\r\n")}\r\n\r\n${body}`;
export const bytesOf = (message: string) => Buffer.from(message, "latin1");
export const eml = (headers: string[], body: string) => bytesOf(part([...HEAD, ...headers], body));

export function attached(name: string, content: string | Uint8Array, type = "application/octet-stream") {
  const headers = [`Content-Type: ${type}`, `Content-Disposition: attachment; filename="${name}"`];
  return part(
    [...headers, "Content-Transfer-Encoding: base64"],
    Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\r\n"),
  );
}

export function multipart(parts: string[], boundary = "edge") {
  const body = `${parts.map((each) => `--${boundary}\r\n${each}\r\n`).join("")}--${boundary}--\r\n`;
  return eml([`Content-Type: multipart/mixed; boundary="${boundary}"`], body);
}

/** Properties by tag, as in [MS-OXMSG]. A string is UTF-16, and bytes are stored as they are. */
interface Item {
  properties: Record<string, string | number | Date | Uint8Array>;
  recipients?: Item[];
  attachments?: Item[];
  message?: Item;
}

function store(file, dir: string, item: Item, headerBytes: number) {
  const table = [Buffer.alloc(headerBytes)];
  for (const [tag, value] of Object.entries(item.properties)) {
    const row = Buffer.alloc(16);
    row.writeUInt32LE(Number.parseInt(tag, 16));
    if (typeof value === "number") row.writeUInt32LE(value, 8);
    else if (value instanceof Date) row.writeBigUInt64LE((BigInt(+value) + 11_644_473_600_000n) * 10_000n, 8);
    else {
      const content = typeof value === "string" ? Buffer.from(value, "utf16le") : Buffer.from(value);
      row.writeUInt32LE(content.length, 8);
      cfb.utils.cfb_add(file, `${dir}/__substg1.0_${tag}`, content);
    }
    table.push(row);
  }
  cfb.utils.cfb_add(file, `${dir}/__properties_version1.0`, Buffer.concat(table));
  for (const [kind, items = []] of Object.entries({ recip: item.recipients, attach: item.attachments })) {
    for (const [index, each] of items.entries()) store(file, `${dir}/__${kind}_version1.0_#0000000${index}`, each, 8);
  }
  if (item.message) store(file, `${dir}/__substg1.0_3701000D`, item.message, 24);
}

export function msg(item: Item) {
  const file = cfb.utils.cfb_new();
  store(file, "", item, 32);
  return Buffer.from(cfb.write(file, { type: "buffer" }));
}

/** RTF in the uncompressed form of [MS-OXRTFCP]. */
export function storedRtf(rtf: string) {
  const header = Buffer.alloc(16);
  header.writeUInt32LE(rtf.length + 12);
  header.writeUInt32LE(rtf.length, 4);
  header.write("MELA", 8);
  return Buffer.concat([header, bytesOf(rtf)]);
}
