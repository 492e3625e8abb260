// A content control (`w:sdt`) may be bound to a value in another part, from which Word refills it on opening.
import type { Part } from "../../opc/package.js";
import type { XmlElement } from "../../xml/element.js";
import { splitName } from "../../xml/namespaces.js";
import { everyShown, isOn, plainText } from "../markup.js";
import type { WordFile } from "../word-file.js";

const BINDINGS = ["w:dataBinding", "w15:dataBinding"];

function dataBindingOf(control: XmlElement): XmlElement | undefined {
  return control.child("w:sdtPr")?.all(...BINDINGS)[0];
}

export function unbind(control: XmlElement): void {
  control.child("w:sdtPr")?.removeAll(...BINDINGS);
}

function storesOf({ main, file }: WordFile, id = ""): Part[] {
  const custom = main.allRelated("customXml");
  const named = custom.filter(
    (part) => part.related("customXmlProps")?.xml.attributes["ds:itemID"]?.toLowerCase() === id.toLowerCase(),
  );
  return named.length > 0
    ? named
    : [...["core-properties", "extended-properties"].flatMap((type) => file.root.allRelated(type)), ...custom];
}

/** Follows a path as Word writes them, `/ns0:a[1]/ns0:b[2]/@c`, and gives the way to write there. */
function writerFor(word: WordFile, { attributes }: XmlElement): ((value: string) => void) | undefined {
  const steps = (attributes["w:xpath"] ?? "").split("/").slice(1);
  const localOf = (name: string): string => splitName(name.replace(/^@|\[\d+\]$/g, ""))[1];
  const attribute = steps.at(-1)?.startsWith("@") ? localOf(steps.pop() as string) : undefined;
  for (const store of storesOf(word, attributes["w:storeItemID"])) {
    let node: XmlElement | undefined;
    for (const [depth, step] of steps.entries()) {
      const candidates: readonly XmlElement[] = depth === 0 ? [store.xml] : (node?.children ?? []);
      node = candidates.filter(({ name }) => localOf(name) === localOf(step))[
        Number(/\[(\d+)\]$/.exec(step)?.[1] ?? 1) - 1
      ];
    }
    const key = Object.keys(node?.attributes ?? {}).find((name) => localOf(name) === attribute);
    const found = node;
    if (found && key) return (value) => found.set({ [key]: value });
    if (found && !attribute && found.children.length === 0) return (text) => Object.assign(found, { text });
  }
  return undefined;
}

/** What is stored for a control that shows this text. Undefined if that can't be told. */
function storedValue(control: XmlElement, text: string): string | undefined {
  const properties = control.ensure("w:sdtPr");
  const [box, date] = [properties.child("w14:checkbox"), properties.child("w:date")];
  if (box) return `${isOn(box.child("w14:checked"))}`;
  if (date) return date.attributes["w:fullDate"];
  // Formatted text is stored as a whole package.
  if (properties.child("w15:dataBinding")) return undefined;
  return (
    properties.descendants("w:listItem").find(({ attributes }) => attributes["w:displayText"] === text)?.attributes[
      "w:value"
    ] ?? text
  );
}

/** Remembers what a document's controls show, to bring their data into line with it after an edit. */
export class Controls {
  private readonly word: WordFile;
  private readonly before: Map<XmlElement, { text: string; date: string | undefined }>;

  constructor(word: WordFile) {
    this.word = word;
    this.before = new Map(
      this.all().map((control) => [
        control,
        { text: plainText(control), date: control.child("w:sdtPr", "w:date")?.attributes["w:fullDate"] },
      ]),
    );
  }

  update(): void {
    const present = new Set(this.all());
    const bound = new Map<string, XmlElement[]>();
    const changed = new Set<XmlElement>();
    for (const [control, { text, date }] of this.before) {
      const { "w:xpath": path, "w:storeItemID": store } = dataBindingOf(control)?.attributes ?? {};
      if (dataBindingOf(control)) bound.set(`${store}${path}`, [...(bound.get(`${store}${path}`) ?? []), control]);
      if (!present.has(control) || plainText(control) === text) continue;
      changed.add(control);
      const picker = control.child("w:sdtPr")?.removeAll("w:showingPlcHdr").child("w:date");
      if (picker?.attributes["w:fullDate"] === date) picker?.set({ "w:fullDate": undefined });
    }
    for (const group of bound.values()) {
      const [leader, shown] = [
        group.find((control) => changed.has(control)),
        group.filter((control) => present.has(control)),
      ];
      if (!leader && shown.length > 0) continue;
      const write = writerFor(this.word, dataBindingOf(group[0] as XmlElement) as XmlElement);
      const value = leader && storedValue(leader, plainText(leader));
      write?.(value ?? "");
      // One that still shows something else would be overwritten.
      for (const control of shown)
        if (!write || value === undefined || storedValue(control, plainText(control)) !== value) unbind(control);
    }
  }

  private all(): XmlElement[] {
    return this.word.stories.flatMap(({ part }) => everyShown(part.xml, "w:sdt"));
  }
}
