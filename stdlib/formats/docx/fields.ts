import type { XmlElement } from "../xml/element.js";
import { shownChildren, within } from "./markup.js";

/** Text that Word works out from an instruction, such as `PAGE` or `MERGEFIELD Name`. */
export interface WordField {
  /** The instruction's text, and the fields inside it. */
  code: Array<string | WordField>;
  /** All of its runs, or its one `w:fldSimple`. */
  elements: XmlElement[];
  /** The runs that show its last result. */
  result: XmlElement[];
  /** A form field's settings. */
  form?: XmlElement | undefined;
}

export function instructionOf({ code }: WordField): string {
  return code
    .filter((each) => typeof each === "string")
    .join("")
    .trim();
}

/** The whole fields in these paragraphs, without those of their text boxes or inside another's instruction. */
export function fieldsIn(paragraphs: readonly XmlElement[]): WordField[] {
  const fields: WordField[] = [];
  const open: Array<WordField & { showing?: boolean }> = [];
  const close = (field: WordField): void => {
    const outer = open.at(-1);
    (outer && !outer.showing ? outer.code : fields).push(field);
  };
  const visit = (each: XmlElement): void => {
    const showing = open.filter((field) => field.showing);
    for (const field of open) field.elements.push(each);
    if (!each.child("w:fldChar")) for (const field of showing) field.result.push(each);
    if (each.name === "w:fldSimple") {
      close({ code: [each.attributes["w:instr"] ?? ""], elements: [each], result: within(each, "w:r") });
    }
    for (const child of shownChildren(each)) {
      const [type, field] = [child.attributes["w:fldCharType"], open.at(-1)];
      if (type === "begin") open.push({ code: [], elements: [each], result: [], form: child.child("w:ffData") });
      else if (type === "separate" && field) field.showing = true;
      else if (type === "end" && field) close(open.pop() as WordField);
      else if (field && !field.showing && /^w:(instrText|t)$/.test(child.name)) field.code.push(child.text);
    }
  };
  for (const paragraph of paragraphs) within(paragraph, "w:r", "w:fldSimple").forEach(visit);
  return fields;
}
