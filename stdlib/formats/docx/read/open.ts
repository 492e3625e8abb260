import { type Inputs, input } from "../../inputs.js";
import { hasOleStream, ooxmlKind } from "../../opc/kind.js";
import { OfficePackage } from "../../opc/office-package.js";
import { isPdf } from "../../pdf/read/kind.js";

/** The kinds of part that hold a document's text, in the order in which they are read. */
const STORIES = ["header", "body", "diagramData", "footnotes", "endnotes", "footer"] as const;

export interface Story {
  kind: (typeof STORIES)[number];
  part: string;
}

function otherFormat(bytes: Uint8Array): string | undefined {
  const kind = ooxmlKind(bytes);
  if (isPdf(bytes)) return "a PDF. Use the pdf functions of env:documents";
  if (hasOleStream(bytes, "WordDocument")) return "in Word's old .doc format. Ask for it saved as .docx or PDF";
  if (Buffer.from(bytes.subarray(0, 5)).toString() === "{\\rtf") return "RTF. Ask for it saved as .docx or PDF";
  return kind && kind !== "docx" && kind !== "encrypted" ? `a .${kind} file. Use the describe tool on it` : undefined;
}

export function openDocx(path: string, inputs: Inputs): OfficePackage {
  const bytes = input(inputs, path);
  const other = otherFormat(bytes);
  if (other) throw new Error(`${path} is not a .docx: it is ${other}.`);
  return new OfficePackage(bytes, path);
}

/** The parts of one type that a part refers to, and that are really there. */
export function relatedParts(file: OfficePackage, type: string, from = file.mainPart): string[] {
  const targets = file.relationships(from).flatMap((each) => (each.type === type && !each.external ? each.target : []));
  return [...new Set(targets)]
    .filter((part) => file.has(part))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

export function storiesOf(file: OfficePackage): Story[] {
  return STORIES.flatMap((kind) =>
    (kind === "body" ? [file.mainPart] : relatedParts(file, kind)).map((part) => ({ kind, part })),
  );
}
