import type { Replacer } from "../../text/replace-text.js";
import type { Story, WordFile } from "../word-file.js";
import { passagesIn } from "./passage.js";
import type { Tracker } from "./tracker.js";
import { replaceWords } from "./words.js";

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
