export const CJK =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\u3000-\u303f\ufe10-\ufe4f\uff00-\uffef]/u;
export const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
/** From Hebrew to Myanmar, Khmer, and the presentation forms: letters that join, stack or change places. */
export const SHAPED = /[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** They draw nothing, and keep a figure in order among right-to-left words. No one types them to find those words. */
export const DIRECTION_MARKS = /[\u200e\u200f]/g;
