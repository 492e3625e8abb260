import { readFileSync } from "node:fs";
import type { Model } from "@ironcalc/wasm";
import { type Area, addressOf, type Position, quoteSheet } from "../workbook/address.js";
import { DateValue, ErrorValue, serialOf, type Value } from "../workbook/values.js";

interface IronCalc {
  Model: typeof Model;
  reserve(bytes: number): void;
}

/** The engine's codes for the type of a value. */
const [NUMBER, BOOLEAN, ERROR] = [1, 4, 16];
/** The engine compares each new formula with all the others on its sheet, so probes are spread over several. */
const PROBES_PER_SHEET = 2000;
/** Each growth of the engine's memory makes Node collect all its garbage, so room is taken in one step. */
const BYTES_PER_CELL = 700;

let loaded: Promise<IronCalc> | undefined;
let generation = 0;

async function load(): Promise<IronCalc> {
  const url = import.meta.resolve("@ironcalc/wasm");
  // The query makes a new instance, after one has crashed.
  const { Model, initSync }: typeof import("@ironcalc/wasm") = await import(`${url}?${generation++}`);
  const wasm = initSync({ module: readFileSync(new URL("wasm_bg.wasm", url)) });
  return { Model, reserve: (bytes) => wasm.__wbindgen_free(wasm.__wbindgen_malloc(bytes, 1), bytes, 1) };
}

/**
 * IronCalc, for one calculation. It gives numbers only as formatted text, and overflows its stack on a long chain of
 * cells. Probes mend both: they spell a cell's number in full, and since their sheets come first, they make it
 * calculate in their order.
 */
export class Engine {
  private readonly model: Model;
  private readonly names: readonly string[];
  private readonly known = new Map<string, boolean>();
  private readonly ironCalc: IronCalc;
  /** The number of probe sheets, and so the engine's index of the workbook's first sheet. */
  private readonly first: number;
  private probes = 0;

  /** `probes` is the most that will be asked for. */
  static async open(names: readonly string[], probes: number): Promise<Engine> {
    loaded ??= load();
    return new Engine(await loaded, names, probes);
  }

  private constructor(ironCalc: IronCalc, names: readonly string[], probes: number) {
    this.ironCalc = ironCalc;
    this.names = names;
    this.first = Math.floor(probes / PROBES_PER_SHEET) + 1;
    this.model = new ironCalc.Model("book", "en", "UTC", "en");
    this.model.pauseEvaluation();
    const all = [...Array.from({ length: this.first }, (_, index) => `probes 5f0c1e ${index}`), ...names];
    all.forEach((name, index) => {
      if (index > 0) this.model.newSheet();
      this.model.renameSheet(index, name);
    });
  }

  reserve(cells: number): void {
    this.ironCalc.reserve(1 + cells * BYTES_PER_CELL);
  }

  /** It writes the names of its own functions in upper case. */
  knows(name: string): boolean {
    if (!this.known.has(name)) {
      this.model.setUserInput(0, 1, 2, `=${name}(A1)`);
      this.known.set(name, !this.model.getCellContent(0, 1, 2).startsWith(`=${name.toLowerCase()}(`));
      this.model.setUserInput(0, 1, 2, "");
    }
    return this.known.get(name) === true;
  }

  setValue(sheet: number, { row, column }: Position, value: NonNullable<Value>, date1904: boolean): void {
    const plain = value instanceof DateValue ? serialOf(value, date1904) : value;
    const input = plain instanceof ErrorValue ? plain.text : typeof plain === "string" ? `'${plain}` : String(plain);
    this.model.setUserInput(sheet + this.first, row + 1, column + 1, input);
  }

  /** With an area, it is an array formula of that fixed size. */
  setFormula(sheet: number, { row, column }: Position, text: string, area: Area | undefined): void {
    const at = [sheet + this.first, row + 1, column + 1] as const;
    if (!area) this.model.setUserInput(...at, `=${text}`);
    else this.model.setUserArrayFormula(...at, area.right - area.left + 1, area.bottom - area.top + 1, `=${text}`);
  }

  hideRow(sheet: number, row: number): void {
    this.model.setRowsHidden(sheet + this.first, row + 1, row + 1, true);
  }

  /** Gives a function that reads the cell's value, after `evaluate`. */
  probe(sheet: number, position: Position): () => Value {
    const { model } = this;
    const at = [Math.floor(this.probes / PROBES_PER_SHEET), (this.probes++ % PROBES_PER_SHEET) + 1, 1] as const;
    model.setUserInput(...at, `=${quoteSheet(this.names[sheet] as string)}!${addressOf(position)}&""`);
    return () => {
      const type = model.getCellType(sheet + this.first, position.row + 1, position.column + 1);
      const text = model.getFormattedCellValue(...at);
      if (type === NUMBER) return Number(text);
      return type === BOOLEAN ? text.toUpperCase() === "TRUE" : type === ERROR ? new ErrorValue(text) : text;
    };
  }

  evaluate(): void {
    this.model.evaluate();
  }

  /** The cells that a formula's values came to fill. */
  spillOf(sheet: number, { row, column }: Position): Area {
    const structure = this.model.getCellArrayStructure(sheet + this.first, row + 1, column + 1);
    const [width, height] =
      typeof structure === "object" && "DynamicAnchor" in structure ? structure.DynamicAnchor : [1, 1];
    return { top: row, left: column, bottom: row + height - 1, right: column + width - 1 };
  }

  /** After a crash its memory is corrupt, and even freeing the model would crash again. */
  close(crashed: boolean): void {
    if (crashed) {
      (this.model as Model & { __destroy_into_raw(): void }).__destroy_into_raw();
      loaded = undefined;
    } else this.model.free();
  }
}
