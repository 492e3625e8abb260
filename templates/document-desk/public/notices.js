// Lines above the panes. Each has a topic, so that it goes when it stops being true.
import { button, byId, element, keepingFocus } from "./page.js";

const notices = byId("notices");

export function clearNotices(...topics) {
  keepingFocus(() => {
    for (const line of [...notices.children]) if (topics.includes(line.dataset.topic)) line.remove();
  });
}

/** Replaces what was said on the topic. Problems go first, so that they are in sight. */
export function notify(topic, texts, className = "") {
  clearNotices(topic);
  const lines = [texts].flat().map((text) => {
    const dismiss = () => {
      line.remove();
      byId(document.body.dataset.pane).focus();
    };
    const line = element(
      "li",
      { className },
      element("span", {}, text),
      button("×", dismiss, { className: "cross", ariaLabel: "Dismiss" }),
    );
    line.dataset.topic = topic;
    return line;
  });
  if (className) notices.prepend(...lines);
  else notices.append(...lines);
  notices.scrollTop = 0;
}

export const complain = ({ topic = "action", message }) => notify(topic, message, "problem");
