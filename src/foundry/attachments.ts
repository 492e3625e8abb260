import type { Parts } from "../environment/assemble.js";
import { extensionFor } from "../verbs/reply/media-types.js";
import { Content } from "../vfs/content.js";
import { messageOf } from "../vfs/errors.js";
import { fromBase64 } from "../workspace/base64.js";
import { receive, safeName } from "../workspace/inbox.js";
import type { Emit } from "./events.js";
import type { Assembly } from "./types.js";

/** Puts a message's inline attachments in /inbox. One that fails is reported, and the others still land. */
export async function landAttachments(parts: Parts, { messageInput }: Assembly, emit: Emit): Promise<void> {
  for (const { name: given, source } of Array.isArray(messageInput) ? messageInput : []) {
    if (source?.type !== "base64") continue;
    const name = safeName(String(given ?? ""), extensionFor(String(source.media_type)));
    try {
      if (typeof source.data !== "string") throw new Error("it has no data");
      const content = Content.owning(await fromBase64(source.data.replace(/^data:[^,]*;base64,/, ""), "its data"));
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
