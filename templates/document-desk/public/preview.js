import { ask, button, byId, element, nameOf, quiet, showPane, urlOf } from "./page.js";

let loading;

/** A file is `{ path, version? }`. Without a version it is the file as it is now. */
export function downloadLink({ path, version }, className = "") {
  const href = urlOf("/download", { path, version });
  return element("a", { href, download: "", className: `button ${className}` }, "Download");
}

export function openFile(file) {
  showPane("preview");
  return loadPreview(file);
}

export async function loadPreview({ path, version }, page = 1) {
  loading?.abort();
  loading = new AbortController();
  const { signal } = loading;
  const [bar, body] = [byId("preview-bar"), byId("preview-body")];
  const title = element("h2", { title: path }, nameOf(path), version && quiet(` version ${version}`, "span"));
  bar.replaceChildren(title, downloadLink({ path, version }));
  bar.hidden = false;
  body.replaceChildren(quiet("Loading…"));

  const { png, pages, text, note } = await ask("/preview", { path, version, page }, { signal }).catch((error) => ({
    note: error.message,
  }));
  if (signal.aborted) return;
  const picture =
    png && element("img", { src: `data:image/png;base64,${png}`, alt: `Page ${page} of ${nameOf(path)}` });
  body.replaceChildren(...[note && quiet(note), picture, text && element("pre", {}, text)].filter(Boolean));
  if (pages > 1) {
    const turn = (label, ariaLabel, to) =>
      button(label, () => loadPreview({ path, version }, to), { ariaLabel, disabled: to < 1 || to > pages });
    title.after(turn("‹", "Previous page", page - 1), `${page} of ${pages}`, turn("›", "Next page", page + 1));
  }
}
