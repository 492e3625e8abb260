import { clearNotices, complain, notify } from "./notices.js";
import { byId, nameOf, post, sizeOf } from "./page.js";

/** Of a drop's renamed files, this many are named. */
const MAX_NAMED = 5;
const [picker, drop] = ["picker", "drop"].map(byId);

/** `done` resolves once every drop so far has ended, with whether the last one arrived. */
export const uploads = { maxFileBytes: Number.POSITIVE_INFINITY, pending: 0, done: Promise.resolve(true) };

async function objectionTo(file) {
  if (
    !(await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => false))
  )
    return "It is a folder, or can't be read. Add the files in it.";
  if (file.size === 0) return "It is empty.";
  return (
    file.size > uploads.maxFileBytes &&
    `It is larger than the limit of ${sizeOf(uploads.maxFileBytes).replace(".0", "")}.`
  );
}

const namesOf = (files) => (files.length === 1 ? files[0].name : `${files.length} files`);

/** One request, so that a drop is one version. */
async function upload(dropped) {
  clearNotices("room", "files");
  notify("uploading", `${namesOf(dropped)}: uploading…`);
  const objections = await Promise.all(dropped.map(objectionTo));
  const files = dropped.filter((_, at) => !objections[at]);
  notify(
    "refused",
    dropped.flatMap(({ name }, at) => (objections[at] ? `${name}: not uploaded. ${objections[at]}` : [])),
    "problem",
  );
  const form = new FormData();
  for (const file of files) form.append("file", file);
  try {
    if (files.length === 0) return false;
    const names = (await post("/upload", {}, form)).paths.map(nameOf);
    const renamed = files.flatMap(({ name }, at) => (name === names[at] ? [] : `${name}: uploaded as ${names[at]}`));
    const isAllSaid = renamed.length === files.length && files.length <= MAX_NAMED;
    notify("files", [...(isAllSaid ? [] : [`${namesOf(files)}: uploaded`]), ...renamed.slice(0, MAX_NAMED)]);
    return true;
  } catch ({ topic, message }) {
    complain({
      topic: topic === "room" ? topic : "files",
      message: `${namesOf(files)}: not uploaded. ${topic === "connection" ? "Add it again once the desk is running." : message}`,
    });
    return false;
  } finally {
    clearNotices("uploading");
  }
}

function queue(list) {
  const files = [...list];
  if (files.length === 0) return;
  uploads.pending++;
  uploads.done = uploads.done.then(() => upload(files)).finally(() => uploads.pending--);
}

byId("attach").onclick = () => picker.click();
picker.onchange = () => {
  queue(picker.files);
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
  queue(event.dataTransfer.files);
};
