// Finds files, sheets and columns by what a person types.

/** In small letters, without accents or punctuation. Chinese and Japanese have no spaces, so each character is one. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return (
    plain
      .toLowerCase()
      .match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|\p{N}+|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}])+/gu) ??
    []
  );
}

/** Words that ask for a brief without saying on what. */
const FILLER =
  /^(a|an|the|this|that|these|it|its|me|my|our|us|one|new|newest|latest|last|same|other|file|table|data|sheet|spreadsheet|workbook|upload|uploaded|i|just|totals?|figures|numbers|brief|summary|report|pdf|page|please|again|now|too|and|with|of|in)$/;

export const isFiller = (text: string): boolean => wordsOf(text).every((word) => FILLER.test(word));

/** The same for "Sales reps" and "sales_rep", with a space at each end so that only whole words match. */
function keyOf(text: string): string {
  const singular = (word: string): string => word.replace(/(?<=..)ies$/, "y").replace(/(?<=...)s$/, "");
  return ` ${wordsOf(text).map(singular).join(" ")} `;
}

/** The names that a text mentions, without those that are only a part of a longer one that it mentions. */
export function mentioned(text: string, names: readonly string[]): string[] {
  const key = keyOf(text);
  const found = names.filter((name) => keyOf(name).trim() !== "" && key.includes(keyOf(name)));
  const isPart = (name: string, whole: string): boolean =>
    keyOf(whole) !== keyOf(name) && keyOf(whole).includes(keyOf(name));
  return found.filter((name) => !found.some((other) => isPart(name, other)));
}

/** The one name that `typed` means: all of it, a part that no other has, or the start of "Sales rep, please". */
export function meant(typed: string, names: readonly string[]): string | undefined {
  if (typed === "") return undefined;
  const key = keyOf(typed);
  const tries = [
    names.filter((name) => name === typed),
    names.filter((name) => keyOf(name).replaceAll(" ", "") === key.replaceAll(" ", "")),
    names.filter((name) => keyOf(name).includes(key)),
    mentioned(typed, names).filter(
      (name) => key.startsWith(keyOf(name)) && AFTERWORD.test(key.slice(keyOf(name).length)),
    ),
  ];
  const best = tries.find((found) => found.length > 0);
  return best?.length === 1 ? best[0] : undefined;
}

/** After a name, these start the rest of the sentence. Any other word may be a part of a name that isn't there. */
const AFTERWORD =
  /^(please|thank|too|now|thi|instead|again|for|from|of|on|in|with|using|and|as|bitte|aus|de|pour|por) /;
