import type { Part } from "../../opc/package.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { shiftLastMarks } from "../edit/last-marks.js";
import { Tracker } from "../edit/tracker.js";
import { allMarks } from "../revisions/marks.js";
import { settleRevisions } from "../revisions/settle.js";
import { marginalsOf, sectionsIn } from "../sections.js";
import type { WordFile } from "../word-file.js";
import { type Comparing, PartComparison } from "./comparison.js";
import { Importer, redefinedStyles } from "./importer.js";

type Marginals = Map<XmlElement, Map<string, XmlElement>>;

function marginalsIn(word: WordFile): Marginals {
  const sections = sectionsIn(word.body);
  return new Map(marginalsOf(sections).map((references, at) => [sections[at] as XmlElement, references]));
}

/** Compares the headers and footers of each pair of sections. One that only a single file has is all changed. */
function compareMarginals(shared: Comparing, old: WordFile, now: WordFile, [before, after]: Marginals[]): void {
  const done = new Set<Part>();
  for (const [one, other] of shared.sections) {
    const [olds, news] = [before?.get(one) ?? new Map(), after?.get(other) ?? new Map()];
    for (const [key, reference] of new Map<string, XmlElement>([...olds, ...news])) {
      const link = old.main.relationship(olds.get(key)?.attributes["r:id"]);
      let part = now.main.relationship(news.get(key)?.attributes["r:id"])?.part;
      if (!part && link?.part && !done.has(link.part)) {
        const added = now.main.add(link.type, element(link.part.xml.name, {}, element("w:p")));
        other.add(reference.clone().set({ "r:id": added.id }));
        done.add(link.part);
        part = added.part;
      }
      if (!part || done.has(part)) continue;
      done.add(part);
      const comparison = new PartComparison(shared, { word: old, part: link?.part ?? old.main }, { word: now, part });
      comparison.blocks(link?.part?.xml ?? element(part.xml.name, {}, element("w:p")), part.xml);
    }
  }
}

/** Turns the new file into a redline: rejecting its changes gives the old one. Gives warnings. */
export function markDifferences(old: WordFile, now: WordFile, author: string): Set<string> {
  const warnings = new Set<string>();
  for (const word of [old, now]) {
    const marks = allMarks(word);
    if (marks.length > 0)
      warnings.add(`${word.file.path} has tracked changes, and was compared as if they were accepted.`);
    settleRevisions(marks, "accept");
  }
  const marginals = [old, now].map(marginalsIn);
  const shared: Comparing = {
    tracker: new Tracker(now, author),
    importer: new Importer(old, now),
    sections: [],
    warnings,
  };
  const restyled = redefinedStyles(old, now);
  if (restyled.length > 0)
    warnings.add(`these styles are defined differently, which is not marked: ${restyled.slice(0, 10).join(", ")}.`);
  const body = new PartComparison(shared, { word: old, part: old.main }, { word: now, part: now.main });
  body.blocks(old.body, now.body);
  const [one, other] = [old.body.child("w:sectPr"), now.body.child("w:sectPr")];
  if (one && other) shared.sections.push([one, other]);
  for (const [before, after] of shared.sections) body.format(before, after);
  compareMarginals(shared, old, now, marginals);
  shiftLastMarks(shared.tracker);
  return warnings;
}
