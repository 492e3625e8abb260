// The fields of Word's mail merge: MERGEFIELD, and the IF fields that test them.
import { exactWildcardTest } from "../../formulas/core/wildcards.js";
import { instructionOf, type WordField } from "../fields.js";
import { inDatePicture, inNumberPicture } from "./pictures.js";

const WORD = /["“]([^"”]*)["”]|<>|[<>]=?|=|[^\s"“<>=]+/g;
const CASES: Readonly<Record<string, (text: string) => string>> = {
  upper: (text) => text.toUpperCase(),
  lower: (text) => text.toLowerCase(),
  firstcap: (text) => text.replace(/\p{L}/u, (letter) => letter.toUpperCase()),
  caps: (text) => text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase()),
};

export function isMerged(field: WordField): boolean {
  const instruction = instructionOf(field);
  const testsOne = field.code.some((each) => typeof each !== "string" && isMerged(each));
  return /^mergefield\b/i.test(instruction) || (/^if\b/i.test(instruction) && testsOne);
}

/** Word takes `?` and `*` for wildcards on the right of `=` and `<>`, and has no way to escape them. */
function holds(left: string, operator: string, right: string): boolean {
  if (/^(=|<>)$/.test(operator) && /[?*]/.test(right))
    return exactWildcardTest(right.replaceAll("~", "~~"))(left) === (operator === "=");
  const isNumeric = [left, right].every((text) => text.trim() !== "" && !Number.isNaN(Number(text)));
  const order = isNumeric ? Math.sign(Number(left) - Number(right)) : Number(left > right) - Number(left < right);
  return operator.includes(["<", "=", ">"][order + 1] as string);
}

/** What a field shows. An inner field's value is put in after the instruction is split, so it is never read as one. */
export function mergedText(field: WordField, textOf: (name: string) => string, language: string): string {
  const source = field.code.map((each, at) => (typeof each === "string" ? each : `\0${at}\0`)).join("");
  const words = Array.from(source.matchAll(WORD), ([whole, quoted]) => quoted ?? whole);
  const word = (at: number): string =>
    (words[at] ?? "").replace(/\0(\d+)\0/g, (_, index) => {
      const inner = field.code[index] as WordField;
      return isMerged(inner)
        ? mergedText(inner, textOf, language)
        : inner.result.map((run) => run.child("w:t")?.text ?? "").join("");
    });
  if (/^if$/i.test(word(0))) {
    const branch = holds(word(1), word(2), word(3)) ? 4 : 5;
    // The second text may be left out, and a switch then stands in its place.
    return /^\\[*#@]/.test(words[branch] ?? "") ? "" : word(branch);
  }
  const switched = (name: string): string[] =>
    words.flatMap((each, at) => (each.toLowerCase() === name ? word(at + 1) : []));
  const [given, [number], [date]] = [textOf(word(1)), switched("\\#"), switched("\\@")];
  const pictured = number ? inNumberPicture(given, number) : date ? inDatePicture(given, date, language) : given;
  const text = switched("\\*").reduce(
    (value, name) => (Object.hasOwn(CASES, name.toLowerCase()) && CASES[name.toLowerCase()]?.(value)) || value,
    pictured,
  );
  return text && switched("\\b").join("") + text + switched("\\f").join("");
}
