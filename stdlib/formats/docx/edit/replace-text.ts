import { shown } from "../../../../src/support/arguments.js";
import { graphicLines } from "../../drawing/graphic.js";
import { propertyTexts } from "../../text/properties.js";
import type { Replacer } from "../../text/replace-text.js";
import type { XmlElement } from "../../xml/element.js";
import { commentsIn } from "../read/comments.js";
import type { Story, WordFile } from "../word-file.js";
import { passagesIn } from "./passage.js";
import type { Tracker } from "./tracker.js";
import { replaceWords } from "./words.js";

const ALT_TEXT = ["descr", "title", "alt"];

/** Makes all of a replacer's replacements in one part, and gives how many there were. */
export function replaceInStory(word: WordFile, { part }: Story, replacer: Replacer, tracker: Tracker): number {
  const before = replacer.count;
  for (const passage of passagesIn(word, part.xml)) {
    for (const { start, end, text } of replacer.matches(passage.text).reverse())
      replaceWords(tracker, passage, start, end, text);
  }
  tracker.flush();
  return replacer.count - before;
}

/** The file's properties, and what its pictures say to those who can't see them. Neither can be tracked. */
export function replaceInLabels(word: WordFile, replacer: Replacer): void {
  for (const each of propertyTexts(word.file)) [each.text = ""] = replacer.replace([each.text]);
  for (const label of picturesIn(word))
    for (const name of ALT_TEXT) {
      const text = label.attributes[name];
      if (text) label.set({ [name]: replacer.replace([text])[0] });
    }
}

function picturesIn({ stories }: WordFile): XmlElement[] {
  return stories.flatMap(({ part }) => part.xml.descendants("wp:docPr", "pic:cNvPr", "v:shape"));
}

/** Warnings that name the places, other than its text, where a file still has words that were replaced throughout. */
export function remainsOf(word: WordFile, finds: readonly string[]): string[] {
  const parts = word.stories.map(({ part }) => part);
  const graphics = parts.flatMap((part) =>
    part.xml.descendants("a:graphicData").map((each) => graphicLines(part, each)),
  );
  const places = {
    properties: propertyTexts(word.file).map(({ text }) => text),
    "alt text": picturesIn(word).flatMap(({ attributes }) => ALT_TEXT.map((name) => attributes[name] ?? "")),
    comments: commentsIn(word).map(({ text }) => text),
    "charts or SmartArt": graphics.flatMap((lines) => lines?.map(({ text }) => text) ?? []),
    "links' addresses": parts.flatMap((part) =>
      part.relationships.flatMap((each) => (each.external ? each.target : [])),
    ),
  };
  return finds.flatMap((find) => {
    const found = Object.entries(places).flatMap(([place, texts]) =>
      texts.some((text) => text.includes(find)) ? place : [],
    );
    return found.length > 0 ? [`${shown(find)} is still in the file's ${found.join(", ")}.`] : [];
  });
}
