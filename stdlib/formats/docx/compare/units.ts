// A paragraph is compared in units: a word, a space, a whole field, a picture, a link.
import type { XmlElement } from "../../xml/element.js";
import { renewIds } from "../edit/copies.js";
import { wordTokens } from "../edit/hunks.js";
import { contentIn, signatureOf } from "../markup.js";
import { textElement } from "../write/text.js";
import { type ComparedFile, contentKey, isSilent } from "./keys.js";

export interface Unit {
  key: string;
  /** Neighbours, in the paragraph. */
  elements: XmlElement[];
}

export function runText(run: XmlElement): string | undefined {
  return run.name === "w:r" ? run.child("w:t")?.text : undefined;
}

function runLike({ word }: ComparedFile, run: XmlElement, content: XmlElement): XmlElement {
  return run
    .clone({ empty: true })
    .append(...run.all("w:rPr").map((format) => renewIds(word, format.clone())), content);
}

/** Puts a run for each of these texts in place of a run, and gives them. */
export function cutRun(side: ComparedFile, run: XmlElement, texts: readonly string[]): XmlElement[] {
  if (texts.length < 2) return [run];
  const runs = texts.map((text) => runLike(side, run, textElement(text)));
  run.replaceWith(...runs);
  return runs;
}

/** A word may lie over several runs, and a run over several words. */
function wordUnits(side: ComparedFile, runs: readonly XmlElement[]): Unit[] {
  const units = wordTokens(runs.map(runText).join("")).map((key): Unit => ({ key, elements: [] }));
  let [at, used] = [0, 0];
  for (const run of runs) {
    const shares: Array<[Unit, string]> = [];
    for (let left = runText(run)?.length ?? 0; left > 0; ) {
      const unit = units[at] as Unit;
      const text = unit.key.slice(used, used + left);
      shares.push([unit, text]);
      left -= text.length;
      used += text.length;
      if (used === unit.key.length) [at, used] = [at + 1, 0];
    }
    const pieces = cutRun(
      side,
      run,
      shares.map(([, text]) => text),
    );
    for (const [index, [unit]] of shares.entries()) unit.elements.push(pieces[index] as XmlElement);
  }
  return units;
}

/** The index of the run that ends the field which starts at `start`, if that is among these. */
function fieldEnd(items: readonly XmlElement[], start: number): number | undefined {
  let depth = 0;
  for (let at = start; at < items.length; at++) {
    const type = items[at]?.child("w:fldChar")?.attributes["w:fldCharType"];
    depth += Number(type === "begin") - Number(type === "end");
    if (depth <= 0) return depth === 0 ? at : undefined;
  }
  return undefined;
}

/** Splits the runs of a paragraph, link or control so that each unit has its own. `joinRuns` undoes that. */
export function unitsIn(side: ComparedFile, parent: XmlElement): Unit[] {
  for (const run of parent.all("w:r")) {
    if (contentIn(run).length > 1) run.replaceWith(...contentIn(run).map((content) => runLike(side, run, content)));
  }
  const items = parent.children.filter((each) => !isSilent(each));
  const units: Unit[][] = [];
  for (let at = 0, end = 0; at < items.length; at = ++end) {
    const isText = (index: number): boolean => !!items[index] && runText(items[index] as XmlElement) !== undefined;
    if (isText(at)) while (isText(end + 1)) end++;
    else end = fieldEnd(items, at) ?? at;
    const elements = items.slice(at, end + 1);
    units.push(
      isText(at)
        ? wordUnits(side, elements)
        : [{ key: elements.map((each) => contentKey(each, side, end > at)).join(""), elements }],
    );
  }
  return units.flat();
}

/** Joins neighbouring runs of text that have the same format. */
export function joinRuns(parent: XmlElement): void {
  const kept: XmlElement[] = [];
  for (const each of parent.children) {
    const last = kept.at(-1);
    const [one, other] = [last, each].map((run) =>
      run?.name === "w:r" && contentIn(run).length === 1 ? run.all("w:t", "w:delText")[0] : undefined,
    );
    if (each.name === "w:ins" || each.name === "w:del") joinRuns(each);
    if (one && other && signatureOf(last?.child("w:rPr")) === signatureOf(each.child("w:rPr"))) {
      one.set({ "xml:space": "preserve" }).text += other.text;
    } else kept.push(each);
  }
  parent.setChildren(kept);
}
