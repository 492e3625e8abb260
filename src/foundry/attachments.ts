import { resolved } from "../../persistence/effects.js";
import type { Parts } from "../environment/assemble.js";
import { messageOf } from "../support/errors.js";
import { looksBinary } from "../support/text.js";
import { extensionFor } from "../verbs/reply/media-types.js";
import { fromBase64 } from "../vfs/base64.js";
import { Content } from "../vfs/content.js";
import { copied } from "../vfs/scratch-file.js";
import { receive, safeName } from "../workspace/inbox.js";
import type { Emit } from "./events.js";
import type { Assembly, ContentPart, Upload, WorkbenchSpec } from "./types.js";

const DATA_URL = /^data:[^,]*;base64,/;
/** Formats that others are built on, so the sender's media type says more than their first bytes do. */
const CONTAINERS = ["application/zip", "application/xml", "application/x-cfb"];
/** Of a large attachment, enough to tell its type. */
const PROBED_BYTES = 4 * 1024 * 1024;

/** What became of one attachment. `part` is the part of the message that carried it, if one did. */
export type Arrival = { name: string; part: ContentPart | undefined } & (
  | { path: string; size: number; pictureType: string | undefined }
  | { error: string }
);

interface Incoming extends Pick<Upload, "name" | "mediaType"> {
  part?: ContentPart;
  /** `check` throws for a size that is over the limit. */
  content(check: (size: number) => void): Promise<Content>;
}

/** Puts a message's attachments in /inbox. One that fails is reported, and the others still land. */
export async function landAttachments(
  parts: Parts,
  { attachments }: WorkbenchSpec,
  assembly: Assembly,
  emit: Emit,
): Promise<Arrival[]> {
  if (attachments === false) return [];
  const { messageInput } = assembly;
  const inline = typeof messageInput === "string" ? [] : messageInput.filter(isInline).map(fromPart);
  const uploads = typeof attachments === "function" ? await resolved(attachments(assembly)) : [];
  const arrivals: Arrival[] = [];
  for (const incoming of [...inline, ...uploads.map(fromUpload)]) arrivals.push(await land(parts, incoming, emit));
  return arrivals;
}

/** The base64 of a part that carries its bytes. */
export function base64Of({ source }: ContentPart): string | undefined {
  return (source?.type === "url" ? source.url : source?.data)?.replace(DATA_URL, "");
}

function isInline({ source }: ContentPart): boolean {
  return source?.type === "base64" || DATA_URL.test(source?.url ?? "");
}

function fromPart(part: ContentPart): Incoming {
  async function content(): Promise<Content> {
    const data = base64Of(part);
    if (data === undefined) throw new Error("it has no data");
    return Content.owning(await fromBase64(data, "its data"));
  }
  return { part, name: part.name, mediaType: part.source?.media_type, content };
}

function fromUpload({ name, mediaType, bytes }: Upload): Incoming {
  // A copy, since the tree keeps these bytes and the application may reuse its own.
  return {
    name,
    mediaType,
    content: async (check) => {
      const given = typeof bytes === "function" ? await bytes() : bytes;
      return copied(given instanceof ArrayBuffer ? new Uint8Array(given) : given, check);
    },
  };
}

async function land(parts: Parts, incoming: Incoming, emit: Emit): Promise<Arrival> {
  const { part } = incoming;
  const given = String(incoming.name ?? "");
  const declared = extensionFor(String(incoming.mediaType));
  let name = safeName(given, declared);
  try {
    const content = await incoming.content((size) => parts.gateway.quota.assertFileFits(`/inbox/${name}`, size));
    const bytes = content.held ?? (await content.slice(0, PROBED_BYTES));
    const isPicture = part?.type === "image";
    const lacksExtension = safeName(given, ".x") !== safeName(given);
    const found = isPicture || lacksExtension ? await typeOfContent(bytes) : undefined;
    const own = found && (extensionFor(found.mime) || `.${found.ext}`);
    const guessed = own && !CONTAINERS.includes(found.mime) ? own : declared || own;
    name = safeName(given, guessed || (looksBinary(bytes) ? "" : ".txt"));
    const path = await receive(parts.gateway, name, content);
    emit("attachment", { name, path, size: content.size });
    return { name, part, path, size: content.size, pictureType: isPicture ? found?.mime : undefined };
  } catch (thrown) {
    const error = messageOf(thrown);
    const message = `The attachment ${name} is not in /inbox: ${error}`;
    emit("attachment", { name, error });
    parts.warn(message);
    parts.notices.add(`${message.replace(/\.?$/, ".")} Tell the user.`, [`/inbox/${name}`]);
    return { name, part, error };
  }
}

async function typeOfContent(bytes: Uint8Array): Promise<{ ext: string; mime: string } | undefined> {
  const { fileTypeFromBuffer } = await import("file-type/core");
  // A damaged file is of no known type, and still lands.
  return fileTypeFromBuffer(bytes).catch(() => undefined);
}
