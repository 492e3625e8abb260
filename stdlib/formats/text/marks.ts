// How formatting that changes a text's meaning is written in plain text, in every format.
import { stretchesOf } from "../../../src/support/lists.js";

/** A stretch of text in one format. */
export interface MarkedPiece {
  text: string;
  raised?: boolean | undefined;
  lowered?: boolean | undefined;
  struck?: boolean | undefined;
}

/** Raised only for their looks: they read the same on the line. */
const ORNAMENT = /^[®©™℠°*†‡′″'’ºª⁰¹²³⁴-⁹]+$/;
const ORDINAL_ENDING = /^(?:st|nd|rd|th|e|er|re|ère|ème|eme|º|ª)$/;
const ONE_TERM = /^(?:[-+−]?\d+(?:\.\d+)?|\p{L}+|.|\([^()]*\))$/u;

/** Marks each line or cell of a text by itself, and leaves the spaces at its ends outside. */
function marking(text: string, mark: (words: string) => string): string {
  return text.replace(/\S(?:[^\t\n]*\S)?/g, mark);
}

function signOf({ raised, lowered }: MarkedPiece): string {
  return raised ? "^" : lowered ? "_" : "";
}

function withScripts(pieces: readonly MarkedPiece[]): string {
  const groups = stretchesOf(pieces, (last, piece) => signOf(last) === signOf(piece));
  const texts = groups.map((group) => group.map(({ text }) => text).join(""));
  const marked = texts.map((text, at) => {
    const sign = signOf(groups[at]?.[0] as MarkedPiece);
    const isOrdinal = sign === "^" && ORDINAL_ENDING.test(text.trim()) && /\d$/.test(texts[at - 1] ?? "");
    if (!sign || isOrdinal || ORNAMENT.test(text.trim())) return text;
    const following = texts[at + 1]?.[0] ?? "";
    const runsOn = /^\d\d$|^\p{L}\p{L}$/u.test(text.slice(-1) + following);
    return marking(text, (words) => (ONE_TERM.test(words) && !runsOn ? sign + words : `${sign}(${words})`));
  });
  return marked.join("");
}

/**
 * The pieces as one text. Where it would be unclear how far a mark reaches, brackets show it.
 *
 * @example markedText([{ text: "10" }, { text: "6", raised: true }, { text: " 60", struck: true }]) // "10^6 ~~60~~"
 */
export function markedText(pieces: readonly MarkedPiece[]): string {
  const filled = pieces.filter(({ text }) => text !== "");
  if (!filled.some((piece) => piece.struck || signOf(piece))) return filled.map(({ text }) => text).join("");
  return stretchesOf(filled, (last, { struck }) => !last.struck === !struck)
    .map((group) => (group[0]?.struck ? marking(withScripts(group), (words) => `~~${words}~~`) : withScripts(group)))
    .join("");
}

export function tickBox(ticked: boolean): string {
  return ticked ? "☒" : "☐";
}
