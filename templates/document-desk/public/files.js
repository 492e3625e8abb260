// The lists of files and of versions.
import { clearNotices, complain, notify } from "./notices.js";
import { ask, button, byId, element, keepingFocus, nameOf, post, quiet, sizeOf, timeOf } from "./page.js";
import { openFile } from "./preview.js";

const TITLES = { "/inbox": "Uploads", "/out": "Deliverables", "/scripts": "Scripts", "/tmp": "Scratch" };
const MAX_PATHS_A_VERSION = 4;
/** How long a list is at first, and how much it grows when more is asked for. */
const [FIRST_SHOWN, MORE_SHOWN] = [12, 500];

/** Every file that was presented, oldest first. */
export const deliveries = [];
/** By folder, and under "versions". */
const lengths = new Map();
const lengthOf = (list) => lengths.get(list) ?? FIRST_SHOWN;
let latestRequest = 0;

export async function refreshFiles() {
  const request = ++latestRequest;
  const listing = await ask("/listing", { versions: lengthOf("versions") }).catch(complain);
  if (!listing || request !== latestRequest) return;
  const { folders, versions, hasOlder } = listing;
  const history = [...versions.map(versionView), ...(hasOlder ? [moreView("versions", "Show older versions")] : [])];
  keepingFocus(() => {
    byId("folders").replaceChildren(...Object.entries(folders).map(folderView));
    byId("versions").replaceChildren(...(history.length > 0 ? history : [quiet("None yet", "li")]));
  });
}

function moreView(list, label) {
  const more = () => {
    lengths.set(list, lengthOf(list) + MORE_SHOWN);
    refreshFiles();
  };
  return element("li", {}, button(label, more, { id: `more ${list}`, className: "small" }));
}

/** `list` keeps its id apart from that of the same file elsewhere. */
function fileLink(list, label, { path, version }) {
  const id = `${list} ${version} ${path}`;
  return button(label, () => openFile({ path, version }), { id, className: "link", title: path });
}

async function remove(path) {
  await post("/delete", { path });
  clearNotices("room", "action");
  notify("files", `${nameOf(path)} is deleted. Its earlier versions are under History.`);
}

function folderView([folder, files]) {
  const labelOf = (path) => path.slice(folder.length).replace(/^\//, "");
  const row = ({ path, size }) =>
    element(
      "li",
      {},
      fileLink(folder, labelOf(path), { path }),
      quiet(sizeOf(size), "span"),
      // The second click of a double click would land on the next file's button.
      button("×", ({ detail }) => detail < 2 && remove(path).catch(complain), {
        id: `delete ${path}`,
        className: "cross",
        title: "Delete",
        ariaLabel: `Delete ${nameOf(path)}`,
      }),
    );
  const earlierRow = (file) =>
    element("li", {}, fileLink(folder, labelOf(file.path), file), quiet(`version ${file.version}`, "span"));
  const shown = files.slice(0, lengthOf(folder));
  const rest = files.length - shown.length;
  return element(
    "section",
    {},
    element("h2", {}, TITLES[folder] ?? folder),
    element(
      "ul",
      {},
      shown.flatMap((file) => [row(file), ...earlierDeliveriesOf(file).map(earlierRow)]),
      rest > 0 && moreView(folder, `Show ${Math.min(rest, MORE_SHOWN)} more`),
    ),
    files.length === 0 && quiet("None yet"),
  );
}

/** What was presented at a file's path before the latest time, newest first. */
function earlierDeliveriesOf({ path }) {
  const versions = [...new Set(deliveries.filter((file) => file.path === path).map(({ version }) => version))];
  return versions
    .slice(0, -1)
    .reverse()
    .map((version) => ({ path, version }));
}

function versionView({ version, time, reason, changed, written, removed }, index) {
  const restore = () =>
    confirm(`Put every file back as it was in version ${version}? Later versions stay in the history.`) &&
    post("/restore", { version }).catch(complain);
  const paths = [
    ...written.map((path) => fileLink("history", nameOf(path), { path, version })),
    ...removed.map((path) => element("del", { title: `Removed ${path}` }, nameOf(path))),
  ].slice(0, MAX_PATHS_A_VERSION);
  return element(
    "li",
    {},
    element(
      "div",
      {},
      element("strong", {}, `Version ${version}`, reason === "restore" && ", a restore"),
      index > 0 &&
        button("Restore", restore, {
          id: `restore ${version}`,
          className: "small",
          ariaLabel: `Restore version ${version}`,
        }),
    ),
    quiet(timeOf(time)),
    paths,
    changed > paths.length && quiet(`and ${changed - paths.length} more`),
  );
}
