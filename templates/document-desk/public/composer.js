// The message box. Its text stays there, and survives a reload, until the desk has taken it.
import { clearNotices, complain, notify } from "./notices.js";
import { byId, post, setEnabled } from "./page.js";
import { uploads } from "./uploads.js";

const [message, stop, log] = ["message", "stop", "log"].map(byId);
let isSending = false;

function setDraft(text) {
  message.value = text;
  sessionStorage.setItem("draft", text);
}

/** Send keeps its place and Stop has its own, so that a double click can't land on Stop. */
export function setBusy(isBusy) {
  if (!isBusy && document.activeElement === stop) message.focus();
  stop.hidden = !isBusy;
  setEnabled(byId("send"), !isBusy);
  log.ariaBusy = String(isBusy);
  if (!isBusy) clearNotices("turn");
}

/** Sends a message once the files that it may be about have arrived. Gives whether it went. */
export async function send(text) {
  if (isSending || log.ariaBusy === "true" || !text.trim()) return false;
  isSending = true;
  try {
    if (uploads.pending > 0) {
      notify("message", "Your message will be sent when the upload ends.");
      if (!(await uploads.done))
        throw Object.assign(new Error("Your message was not sent, as the upload failed."), { topic: "message" });
    } else clearNotices("refused", "room");
    await post("/message", {}, text);
    clearNotices("message", "files", "action");
    return true;
  } catch (error) {
    clearNotices("message");
    complain(error);
    return false;
  } finally {
    isSending = false;
  }
}

message.value = sessionStorage.getItem("draft") ?? "";
message.oninput = () => sessionStorage.setItem("draft", message.value);
message.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("composer").requestSubmit();
};
byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = message.value;
  // What was typed meanwhile stays.
  if ((await send(text)) && message.value.startsWith(text)) setDraft(message.value.slice(text.length));
};
stop.onclick = () => post("/cancel").catch(complain);
