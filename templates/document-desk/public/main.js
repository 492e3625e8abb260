// Follows the desk's events, and hands each to the part of the page that it is for.
import { chat, endTurn } from "./chat.js";
import { deliveries, refreshFiles } from "./files.js";
import { clearNotices, notify } from "./notices.js";
import { byId, keepingFocus, OFFLINE, showPane } from "./page.js";
import { loadPreview, refreshPreview } from "./preview.js";
import { uploads } from "./uploads.js";

const RECONNECT_MS = 500;
const [scroller, log] = ["scroller", "log"].map(byId);

function showStatus(className, textContent) {
  Object.assign(byId("model"), { className, textContent });
}

/** False while the server is replaying the conversation. */
let isLive = false;
/** Whether the end of the conversation is kept in sight: until the person scrolls up from it. */
let isFollowing = true;

const handlers = {
  ...chat,
  user(event) {
    chat.user(event);
    isFollowing = true;
  },
  presented(file) {
    chat.presented(file);
    deliveries.push(file);
    if (!isLive) return;
    loadPreview(file);
    refreshFiles();
  },
  done(event) {
    chat.done(event);
    if (isLive && !log.checkVisibility()) byId("chat-tab").classList.add("news");
  },
  ready({ provider, isBusy, maxFileBytes }) {
    isLive = true;
    uploads.maxFileBytes = maxFileBytes;
    if (provider) showStatus("", `Model: ${provider}`);
    else showStatus("scripted", "No API key is set: a scripted model answers");
    clearNotices("connection");
    if (!isBusy) endTurn("Interrupted.");
    handlers.saved();
    if (deliveries.length > 0 && byId("preview-bar").hidden) loadPreview(deliveries.at(-1));
  },
  saved() {
    clearNotices("unsaved");
    refreshFiles();
    refreshPreview();
  },
  restored({ version }) {
    clearNotices("room", "action");
    notify("files", `Your files are back as they were in version ${version}.`);
    refreshFiles();
    refreshPreview({ isCurrent: true });
  },
  unsaved: ({ text }) => notify("unsaved", text, "problem"),
};

function connect() {
  const socket = new WebSocket(`ws://${location.host}/events`);
  socket.onopen = () =>
    keepingFocus(() => {
      isLive = false;
      deliveries.length = 0;
      endTurn();
      log.replaceChildren();
    });
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    keepingFocus(() => handlers[event.type](event));
  };
  socket.onclose = () => {
    showStatus("problem", OFFLINE);
    setTimeout(connect, RECONNECT_MS);
  };
}
connect();

let lastTop = 0;
scroller.onscroll = () => {
  const { scrollHeight, scrollTop, clientHeight } = scroller;
  if (scrollHeight - scrollTop - clientHeight < 40) isFollowing = true;
  else if (scrollTop < lastTop) isFollowing = false;
  lastTop = scrollTop;
};
// Opening a step or a list of changes is reading, too.
log.onclick = ({ target }) => {
  if (target.closest("summary")) isFollowing = false;
};
// The end also moves when the pane is shown again, a notice comes or a phone's keyboard opens.
const follower = new ResizeObserver(() => {
  if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
  lastTop = scroller.scrollTop;
});
for (const part of [scroller, log]) follower.observe(part);

for (const tab of document.querySelectorAll("nav button")) tab.onclick = () => showPane(tab.value);
