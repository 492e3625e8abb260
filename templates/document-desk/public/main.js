import { chat, endTurn } from "./chat.js";
import { refreshFiles, upload } from "./files.js";
import { byId, complain, notify, post, showPane } from "./page.js";
import { loadPreview } from "./preview.js";

const [message, picker, scroller, drop] = ["message", "picker", "scroller", "drop"].map(byId);

function showStatus(className, textContent) {
  Object.assign(byId("model"), { className, textContent });
}

/** False while the server is replaying the conversation. */
let isLive = false;
let lastPresented;
const handlers = {
  ...chat,
  presented(file) {
    chat.presented(file);
    lastPresented = file;
    if (isLive) loadPreview(file);
  },
  ready({ provider, isBusy }) {
    isLive = true;
    if (provider) showStatus("", `Model: ${provider}`);
    else showStatus("scripted", "No API key is set: a scripted model answers");
    if (!isBusy) endTurn("Interrupted.");
    if (lastPresented && byId("preview-bar").hidden) loadPreview(lastPresented);
    scroller.scrollTop = scroller.scrollHeight;
    handlers.saved();
  },
  saved: () => refreshFiles().catch(complain),
  warning: ({ text }) => notify(text, "problem"),
};

const events = new EventSource("/events");
events.onopen = () => {
  isLive = false;
  endTurn();
  byId("log").replaceChildren();
};
events.onerror = () => showStatus("problem", "The desk is not running. Reconnecting…");
events.onmessage = ({ data }) => {
  const event = JSON.parse(data);
  const isAtEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  const follows = isLive && (event.type === "user" || isAtEnd());
  handlers[event.type](event);
  if (follows) scroller.scrollTop = scroller.scrollHeight;
};

let uploads = Promise.resolve();
function queueUploads(list) {
  uploads = Promise.all([uploads, upload([...list])]);
}

byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = message.value;
  message.value = "";
  await uploads;
  // A refusal stays for a message that was sent before it came.
  for (const line of byId("notices").querySelectorAll(":not(.problem), .seen")) line.remove();
  for (const line of byId("notices").children) line.classList.add("seen");
  await post("/message", {}, text).catch((error) => {
    message.value ||= text;
    complain(error);
  });
};
message.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (!byId("send").hidden) byId("composer").requestSubmit();
};
byId("stop").onclick = () => post("/cancel").catch(complain);
for (const tab of document.querySelectorAll("nav button")) tab.onclick = () => showPane(tab.value);

byId("attach").onclick = () => picker.click();
picker.onchange = () => {
  queueUploads(picker.files);
  picker.value = "";
};
document.ondragenter = ({ dataTransfer }) => {
  drop.hidden = !dataTransfer.types.includes("Files");
};
drop.ondragover = (event) => event.preventDefault();
drop.ondragleave = () => {
  drop.hidden = true;
};
drop.ondrop = (event) => {
  event.preventDefault();
  drop.hidden = true;
  queueUploads(event.dataTransfer.files);
};
