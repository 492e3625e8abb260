import { ask, button, byId, complain, element, nameOf, notify, post, quiet, sizeOf, timeOf } from "./page.js";
import { openFile } from "./preview.js";

const TITLES = { "/inbox": "Uploads", "/out": "Deliverables", "/scripts": "Scripts", "/tmp": "Scratch" };
const MAX_PATHS_A_VERSION = 4;

let latestRequest = 0;

export async function refreshFiles() {
  const request = ++latestRequest;
  const { folders, versions } = await ask("/listing");
  if (request !== latestRequest) return;
  byId("folders").replaceChildren(...folders.map(folderView));
  byId("versions").replaceChildren(...(versions.length > 0 ? versions.map(versionView) : [quiet("None yet", "li")]));
}

/** One at a time, so that a file which is refused doesn't stop the others. */
export async function upload(files) {
  for (const [file, line] of files.map((file) => [file, notify(`${file.name}: uploading…`)])) {
    try {
      const name = nameOf((await post("/upload", { name: file.name }, file)).path);
      line.textContent = `${file.name}: uploaded${name === file.name ? "" : ` as ${name}`}`;
    } catch (error) {
      const reason = error instanceof TypeError ? "It is a folder, or the desk can't be reached." : error.message;
      Object.assign(line, { className: "problem", textContent: `${file.name}: not uploaded. ${reason}` });
    }
  }
}

function fileLink(label, file) {
  return button(label, () => openFile(file), { className: "link", title: file.path });
}

function folderView({ path: folder, files, unlisted }) {
  const row = ({ path, size }) =>
    element("li", {}, fileLink(path.slice(folder.length).replace(/^\//, ""), { path }), quiet(sizeOf(size), "span"));
  return element(
    "section",
    {},
    element("h2", {}, TITLES[folder] ?? folder),
    element("ul", {}, files.map(row)),
    files.length === 0 && quiet("None yet"),
    unlisted > 0 && quiet(`and ${unlisted} older`),
  );
}

function versionView({ version, time, reason, changed, written, removed }, index) {
  const restore = () =>
    confirm(`Put every file back as it was in version ${version}? Later versions stay in the history.`) &&
    post("/restore", { version }).catch(complain);
  const paths = [
    ...written.map((path) => fileLink(nameOf(path), { path, version })),
    ...removed.map((path) => element("del", { title: `Removed ${path}` }, nameOf(path))),
  ].slice(0, MAX_PATHS_A_VERSION);
  return element(
    "li",
    {},
    element(
      "div",
      {},
      element("strong", {}, `Version ${version}`, reason === "restore" && ", a restore"),
      index > 0 && button("Restore", restore, { className: "small", ariaLabel: `Restore version ${version}` }),
    ),
    quiet(timeOf(time)),
    paths,
    changed > paths.length && quiet(`and ${changed - paths.length} more`),
  );
}
