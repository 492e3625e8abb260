// Content controls, and the form fields that came before them.
import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { tickBox } from "../../text/marks.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { deleteBlocks } from "../edit/paragraphs.js";
import { Passage } from "../edit/passage.js";
import type { Tracker } from "../edit/tracker.js";
import { formatBeside } from "../edit/words.js";
import type { WordField } from "../fields.js";
import { valAt, valued, within } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import { runOf } from "../write/text.js";
import { inDatePicture } from "./pictures.js";

function ticked(name: string, value: unknown): boolean {
  if (typeof value === "boolean" || value === null) return !!value;
  throw new TypeError(`${shown(name)} is a tick box, so its value must be true or false, got ${shown(value)}.`);
}

/** The index of the option that a text names. Each option may have several spellings, of which the first is shown. */
function chosen(name: string, text: string, options: string[][]): number {
  const at = options.findIndex((spellings) => spellings.some((each) => each.toLowerCase() === text.toLowerCase()));
  if (at >= 0) return at;
  const names = options.map(([first = ""]) => first);
  throw new Error(`${shown(name)} must be one of ${shown(names)}, got ${shown(text)}.${didYouMean(text, names)}`);
}

/** Sets a control's own state, and gives what it then shows. */
function setState(properties: XmlElement, name: string, value: unknown, text: string): string {
  const [box, list, picker] = ["w14:checkbox", "w:dropDownList", "w:date"].map((kind) => properties.child(kind));
  if (box) {
    const isTicked = ticked(name, value);
    const state = box.child("w14:checked") ?? element("w14:checked");
    box.setChildren([state.set({ "w14:val": Number(isTicked) }), ...box.children.filter((each) => each !== state)]);
    const code = Number.parseInt(
      box.child(isTicked ? "w14:checkedState" : "w14:uncheckedState")?.attributes["w14:val"] ?? "",
      16,
    );
    return code ? String.fromCharCode(code) : tickBox(isTicked);
  }
  if (list && text) {
    const options = list
      .all("w:listItem")
      .map(({ attributes }) => [
        attributes["w:displayText"] ?? attributes["w:value"] ?? "",
        attributes["w:value"] ?? "",
      ]);
    const [shownText = "", stored] = options[chosen(name, text, options)] ?? [];
    list.set({ "w:lastValue": stored });
    return shownText;
  }
  const date = new Date(/^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(text) ? text : Number.NaN);
  // 30 February would be taken for a day in March.
  if (!picker || !date.toJSON()?.startsWith(text.slice(0, 10))) return text;
  picker.set({ "w:fullDate": date.toISOString().replace(/\.\d+/, "") });
  return inDatePicture(text, valAt(picker, "w:dateFormat") ?? "yyyy-MM-dd", valAt(picker, "w:lid") ?? "");
}

export function fillControl(tracker: Tracker, control: XmlElement, name: string, value: unknown, text: string): void {
  const [properties, content] = [control.ensure("w:sdtPr"), control.ensure("w:sdtContent")];
  if (properties.child("w:picture"))
    throw new Error(`${shown(name)} is a picture control, which takes no text. Insert the picture with docx.edit.`);
  const [paragraph, ...others] = within(content, "w:p");
  const old = within(paragraph ?? content, "w:r");
  const format = formatBeside(new Passage(tracker.word, [paragraph ?? control]), old[0]);
  const run = runOf(setState(properties, name, value, text), format);
  if (old[0]) tracker.place(old[0], "before", run);
  else (paragraph ?? content).append(run);
  for (const each of old) tracker.markAll(each, "w:del");
  deleteBlocks(tracker, others);
  properties.removeAll("w:showingPlcHdr");
  if (text.includes("\n")) properties.child("w:text")?.set({ "w:multiLine": 1 });
}

export function fillFormField(
  tracker: Tracker,
  { form, elements, result }: WordField,
  name: string,
  value: unknown,
  text: string,
): void {
  const [box, list, end] = [form?.child("w:checkBox"), form?.child("w:ddList"), elements.at(-1) as XmlElement];
  if (box) box.removeAll("w:checked").append(valued("w:checked", Number(ticked(name, value))));
  else if (list) {
    const at = text
      ? chosen(
          name,
          text,
          list.all("w:listEntry").map((entry) => [valAt(entry) ?? ""]),
        )
      : 0;
    list.setChildren([valued("w:result", at), ...list.children.filter((each) => each.name !== "w:result")]);
  } else {
    const isSeparated = elements.some((run) => run.child("w:fldChar")?.attributes["w:fldCharType"] === "separate");
    const separator = isSeparated ? [] : [element("w:r", {}, element("w:fldChar", { "w:fldCharType": "separate" }))];
    tracker.place(end, "before", ...separator, runOf(text, untrackedFormatting((result[0] ?? end).child("w:rPr"))));
    for (const run of result) tracker.markAll(run, "w:del");
  }
}
