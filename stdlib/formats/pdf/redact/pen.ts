import type { PDFDict } from "@cantoo/pdf-lib";
import { compose, IDENTITY, type Matrix } from "../read/geometry.js";
import { dictAt, dictOf, listAt, matrixOf, numbersAt } from "../syntax/objects.js";
import { decimals, hexString, numericOperands, type StreamOperation } from "../syntax/operations.js";
import type { Advances } from "./advances.js";

/** What `q` saves and `Q` restores, as far as it places glyphs. */
export interface PenState {
  matrix: Matrix;
  font?: PDFDict | undefined;
  size: number;
  letterSpace: number;
  wordSpace: number;
  stretch: number;
  leading: number;
  rise: number;
}

/** The middle of a glyph on its page, and its size and direction there. */
export interface Spot {
  x: number;
  y: number;
  size: number;
  direction: number;
}

export const FRESH: PenState = {
  matrix: IDENTITY,
  size: 0,
  letterSpace: 0,
  wordSpace: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
};
export const SHOWING = new Set(["Tj", "TJ", "'", '"']);
/** In ems above the baseline. */
const MIDDLE = 0.3;
const SETTINGS = { Tc: "letterSpace", Tw: "wordSpace", TL: "leading", Ts: "rise" } as const;

/** Follows a content stream, to know where each glyph is drawn. */
export class TextPen {
  state: PenState;
  private readonly saved: PenState[] = [];
  private line: Matrix = IDENTITY;
  private text: Matrix = IDENTITY;
  private readonly resources: PDFDict | undefined;
  private readonly advances: Advances;

  constructor(state: PenState, resources: PDFDict | undefined, advances: Advances) {
    this.state = { ...state };
    this.resources = resources;
    this.advances = advances;
  }

  private startLine(matrix: Matrix): void {
    [this.line, this.text] = [matrix, matrix];
  }

  private moveLine(x: number, y: number): void {
    this.startLine(compose([1, 0, 0, 1, x, y], this.line));
  }

  follow(operation: StreamOperation): void {
    const { operator, operands } = operation;
    const { state } = this;
    const numbers = numericOperands(operation);
    const [first = 0, second = 0] = numbers;
    if (operator === "q") this.saved.push({ ...state });
    else if (operator === "Q") this.state = this.saved.pop() ?? state;
    else if (operator === "cm") state.matrix = compose(matrixOf(numbers), state.matrix);
    else if (operator === "BT") this.startLine(IDENTITY);
    else if (operator === "Tm") this.startLine(matrixOf(numbers));
    else if (operator === "Td" || operator === "TD") this.moveLine(first, second);
    else if (operator === "T*" || operator === "'" || operator === '"') this.moveLine(0, -state.leading);
    else if (operator === "Tz") state.stretch = first / 100;
    else if (operator in SETTINGS) state[SETTINGS[operator as keyof typeof SETTINGS]] = first;
    else if (operator === "Tf")
      [state.font, state.size] = [dictAt(dictAt(this.resources, "Font"), operands[0]?.text ?? ""), first];
    else if (operator === "gs") {
      const settings = dictAt(dictAt(this.resources, "ExtGState"), operands[0]?.text ?? "");
      const font = dictOf(settings?.context.lookup(listAt(settings, "Font")[0]));
      if (font) [state.font, state.size] = [font, numbersAt(settings, "Font")[0] ?? 0];
    }
    if (operator === "TD") state.leading = -second;
    if (operator === '"') [state.wordSpace, state.letterSpace] = [first, second];
  }

  /** Draws some text. If any glyph is to go, gives the operation without them, and with the rest in their places. */
  show({ operator, operands }: StreamOperation, isRemoved: (spot: Spot) => boolean): string | undefined {
    const { font, size, letterSpace, wordSpace, stretch, rise, matrix } = this.state;
    if (!font || size === 0) return undefined;
    const [a, b, c, d, e, f] = compose(this.text, matrix);
    const direction = (Math.atan2(b * size, a * size) * 180) / Math.PI;
    const height = Math.abs((size * (a * d - b * c)) / Math.hypot(a, b));
    const isVertical = operands.some(
      ({ kind, text }) => kind === "string" && this.advances.of(font, text).some(({ advance }) => advance[1] !== 0),
    );
    // Codes, and between them distances in thousandths of an em. Those of glyphs that go are summed, to tell no width.
    const items: Array<string | number> = [];
    const add = (item: string | number): void => {
      const last = items.at(-1);
      if (typeof last === "string" && typeof item === "string") items[items.length - 1] = last + item;
      else if (typeof last === "number" && typeof item === "number") items[items.length - 1] = last + item;
      else items.push(item);
    };
    let [moved, isChanged] = [0, false];
    for (const { kind, text } of operator === "TJ" ? operands : operands.slice(-1)) {
      if (kind === "number") {
        add(Number.parseFloat(text) || 0);
        moved -= ((Number.parseFloat(text) || 0) * size) / 1000;
      }
      for (const { code, advance } of kind === "string" ? this.advances.of(font, text) : []) {
        const own = advance[isVertical ? 1 : 0] * size;
        const [x, y] = isVertical ? [0, moved + own / 2 + rise] : [(moved + own / 2) * stretch, rise + MIDDLE * size];
        const step = own + letterSpace + (code === " " ? wordSpace : 0);
        const goes = isRemoved({ x: a * x + c * y + e, y: b * x + d * y + f, size: height, direction });
        add(goes ? (-1000 * step) / size : code);
        isChanged ||= goes;
        moved += step;
      }
    }
    this.text = compose([1, 0, 0, 1, isVertical ? 0 : moved * stretch, isVertical ? moved : 0], this.text);
    if (!isChanged) return undefined;
    const start =
      operator === '"'
        ? `${decimals([wordSpace])} Tw ${decimals([letterSpace])} Tc T* `
        : operator === "'"
          ? "T* "
          : "";
    return `${start}[${items.map((item) => (typeof item === "string" ? hexString(item) : decimals([item]))).join(" ")}] TJ`;
  }
}
