import { gridView } from "./grid.js";
import { ask, button, byId, element, keepingFocus, nameOf, quiet, setEnabled, showPane, urlOf } from "./page.js";

const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3];
const [bar, body, pageBox, drawnToggle] = ["preview-bar", "preview-body", "page", "drawn"].map(byId);
const alphabet = byId("alphabet");

/** The file on show: the `place` that is wanted of it, and the last `preview` that came. */
let open;
let zoom = 1;

/** A file is `{ path, version? }`. Without a version it is the file as it is now. */
export function downloadLink({ path, version }, className = "") {
  const href = urlOf("/download", { path, version });
  return element("a", { href, download: "", className: `button ${className}` }, "Download");
}

export function openFile(file) {
  showPane("preview");
  loadPreview(file);
  byId("preview").focus();
}

export function loadPreview({ path, version }) {
  open?.left.abort();
  open = {
    left: new AbortController(),
    file: { path, version },
    place: { page: 1, sheet: 1, isDrawn: false },
    preview: {},
  };
  const title = element("h2", { title: path }, nameOf(path), version && quiet(` version ${version}`, "span"));
  bar.replaceChildren(title, downloadLink(open.file));
  bar.hidden = false;
  zoomBy(ZOOMS.indexOf(1) - ZOOMS.indexOf(zoom));
  draw({ note: "Loading…" });
  go({ page: 1 });
}

/** After the files have changed. `isCurrent` also leaves an old version for the file as it is now. */
export function refreshPreview({ isCurrent = false } = {}) {
  if (open && isCurrent) loadPreview({ path: open.file.path });
  else if (open) go({});
}

/** The controls move at once. One request is out at a time, and the next is for wherever they have got to. */
async function go(change) {
  const mine = open;
  mine.place = { ...mine.place, ...change };
  if (Object.keys(change).length > 0) {
    body.ariaBusy = "true";
    drawControls();
  }
  if (mine.isLoading) return;
  mine.isLoading = true;
  let place;
  let preview;
  do {
    place = mine.place;
    preview = await ask("/preview", { ...mine.file, ...place }, { signal: mine.left.signal }).catch(({ message }) => ({
      note: message,
    }));
  } while (open === mine && place !== mine.place);
  mine.isLoading = false;
  if (open !== mine) return;
  const [old, drawn] = [mine.preview, mine.drawn];
  Object.assign(mine, { preview, drawn: JSON.stringify([place, preview.stamp, preview.note, preview.alphabets]) });
  // The file has changed, and may no longer have this page or sheet.
  if (old.stamp && preview.stamp && old.stamp !== preview.stamp) return loadPreview(mine.file);
  body.ariaBusy = "false";
  keepingFocus(() => {
    bar.lastChild.hidden = !preview.stamp;
  });
  if (drawn !== mine.drawn) draw(preview);
}

function draw({ note, picture, text, grid }) {
  const alt = `Page ${open.place.page} of ${nameOf(open.file.path)}`;
  const parts = [
    note && quiet(note),
    picture && element("img", { src: picture, alt }),
    text && element("pre", {}, text),
    grid && gridView(grid),
  ];
  keepingFocus(() => body.replaceChildren(...parts.filter(Boolean)));
  body.scrollTop = 0;
  drawControls();
}

function drawControls() {
  const { page, sheet, isDrawn, encoding } = open.place;
  const { pages = 1, picture, text, grid, sheets = [], isWorkbook, alphabets } = open.preview;
  const tabOf = (name, at) =>
    button(name, () => go({ sheet: at + 1, page: 1 }), { id: `sheet ${at}`, ariaPressed: String(at + 1 === sheet) });
  keepingFocus(() => {
    byId("preview-tools").hidden = !(picture || text || grid || isWorkbook || alphabets);
    byId("pager").hidden = pages < 2;
    byId("pages").textContent = `of ${pages}`;
    pageBox.value = page;
    setEnabled(byId("previous"), page > 1);
    setEnabled(byId("next"), page < pages);
    Object.assign(drawnToggle, { hidden: !isWorkbook, ariaPressed: String(isDrawn) });
    alphabet.hidden = !alphabets;
    if (alphabets) drawAlphabets(alphabets.names, encoding ?? alphabets.chosen);
    byId("sheets").hidden = sheets.length === 0;
    byId("sheets").replaceChildren(...sheets.map(tabOf));
  });
}

function drawAlphabets(names, chosen = "") {
  const options = Object.entries(names).map(([value, name]) => new Option(name, value));
  if (!(chosen in names)) options.unshift(new Option(chosen || "Choose an alphabet", chosen));
  alphabet.replaceChildren(...options);
  alphabet.value = chosen;
}

function turnTo(wanted) {
  const page = Math.min(Math.max(1, wanted), open.preview.pages ?? 1);
  if (page && page !== open.place.page) go({ page });
  else pageBox.value = open.place.page;
}

function zoomBy(steps) {
  zoom = ZOOMS[ZOOMS.indexOf(zoom) + steps] ?? zoom;
  body.style.setProperty("--zoom", zoom);
  byId("zoom").value = `${zoom * 100}%`;
  setEnabled(byId("smaller"), zoom > ZOOMS[0]);
  setEnabled(byId("larger"), zoom < ZOOMS.at(-1));
}

byId("previous").onclick = () => turnTo(open.place.page - 1);
byId("next").onclick = () => turnTo(open.place.page + 1);
byId("smaller").onclick = () => zoomBy(-1);
byId("larger").onclick = () => zoomBy(1);
pageBox.onchange = () => turnTo(Number.parseInt(pageBox.value, 10));
drawnToggle.onclick = () => go({ isDrawn: !open.place.isDrawn, page: 1 });
alphabet.onchange = () => go({ encoding: alphabet.value, page: 1 });
document.onkeydown = ({ key, target, altKey, metaKey }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && open && !altKey && !metaKey && body.checkVisibility() && !target.matches("input, select, textarea"))
    turnTo(open.place.page + step);
};
