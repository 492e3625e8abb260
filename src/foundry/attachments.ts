import type { Parts } from "../environment/assemble.js";
import { messageOf } from "../support/errors.js";
import { extensionFor } from "../verbs/reply/media-types.js";
import { fromBase64 } from "../vfs/base64.js";
import { Content } from "../vfs/content.js";
import { receive, safeName } from "../workspace/inbox.js";
import type { Emit } from "./events.js";
import type { Assembly } from "./types.js";

const DATA_URL = /^data:[^,]*;base64,/;

/** Puts a message's inline attachments in /inbox. One that fails is reported, and the others still land. */
export async function landAttachments(parts: Parts, { messageInput }: Assembly, emit: Emit): Promise<void> {
  for (const { name: given, source } of Array.isArray(messageInput) ? messageInput : []) {
    const data = source?.type === "url" ? source.url : source?.data;
    if (!source || (source.type !== "base64" && !DATA_URL.test(data ?? ""))) continue;
    const name = safeName(String(given ?? ""), extensionFor(String(source.media_type)));
    try {
      if (typeof data !== "string") throw new Error("it has no data");
      const content = Content.owning(await fromBase64(data.replace(DATA_URL, ""), "its data"));
      const path = await receive(parts.workspace, name, content);
      emit("attachment", { name, path, size: content.size });
    } catch (error) {
      const message = `The attachment ${name} is not in /inbox: ${messageOf(error)}`;
      emit("attachment", { name, error: messageOf(error) });
      parts.warn(message);
      parts.notices.add(`${message.replace(/\.?$/, ".")} Tell the user.`, [`/inbox/${name}`]);
    }
  }
}
