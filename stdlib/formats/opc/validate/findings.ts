import type { Finding } from "../../../../src/support/findings.js";
import type { Package, Part } from "../package.js";
import { packageFaults } from "./validate.js";

const PROGRAMS = { xlsx: "Excel", docx: "Word", pptx: "PowerPoint" } as const;

/** What a person calls each slide or sheet. */
function placesIn(file: Package, isMainSound: boolean): Map<Part | undefined, string> {
  const { main } = file;
  const list =
    isMainSound && file.format !== "docx" ? (main.xml.child("p:sldIdLst") ?? main.xml.child("x:sheets")) : undefined;
  return new Map(
    list?.children.map(({ attributes }, index) => [
      main.relationship(attributes["r:id"])?.part,
      attributes.name ?? `slide ${index + 1}`,
    ]),
  );
}

/** The validator's faults, as `present` words them. */
export function packageFindings(file: Package): Finding[] {
  const faults = packageFaults(file);
  const broken = faults.filter(({ check }) => check === "syntax").map(({ part }) => part.name);
  const isListSound = !broken.some((name) => /\.rels$|^\[/.test(name));
  const places = faults.length > 0 && isListSound ? placesIn(file, !broken.includes(file.main.name)) : undefined;
  return faults.map(({ part, what, fix, count }) => {
    const more = count > 1 ? ` (and ${count - 1} more like it)` : "";
    const message = `${part.name} ${what}${more}, so ${isListSound ? PROGRAMS[file.format] : "Office"} would refuse the file or ask to repair it.`;
    return { kind: "invalid-package", where: places?.get(part) ?? part.name, message, fix };
  });
}
