import { toCell, type Value } from "../formats/workbook/values.js";

/** A column with more different cells is sent cell by cell. This many cover ten years of dates. */
const MAX_DISTINCT = 4096;
/** Items encoded at a time, so that no string holds a whole large table. */
const BATCH_ITEMS = 1000;

/** For the script to parse, so that the host's thread never does. */
export function jsonArray(count: number, itemAt: (index: number) => unknown): Uint8Array {
  const pieces = [Buffer.from("[")];
  for (let from = 0; from < count; from += BATCH_ITEMS) {
    const batch: unknown[] = [];
    for (let index = from; index < Math.min(from + BATCH_ITEMS, count); index++) batch.push(itemAt(index));
    pieces.push(Buffer.from((from === 0 ? "" : ",") + JSON.stringify(batch).slice(1, -1)));
  }
  return Buffer.concat([...pieces, Buffer.from("]")]);
}

function numbersOf(values: readonly Value[]): Float64Array | undefined {
  const numbers = new Float64Array(values.length);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value !== "number" || !Number.isFinite(value)) return undefined;
    // As in JSON, there is no negative zero.
    numbers[index] = value || 0;
  }
  return numbers;
}

/** The different cells of a column, if they are few, and which of them each row has. */
function distinctOf(values: readonly Value[]): [distinct: Value[], picks: Uint16Array] | undefined {
  const places = new Map<Value, number>();
  const picks = new Uint16Array(values.length);
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as Value;
    const place = places.get(value) ?? places.size;
    if (place === MAX_DISTINCT) return undefined;
    if (place === places.size) places.set(value, place);
    picks[index] = place;
  }
  return [[...places.keys()], picks];
}

/** A column for `$columns`, in the form that is quickest to send: most are all numbers, or repeat a few cells. */
export function packedColumn(values: readonly Value[]): [cells: Uint8Array | Float64Array, picks?: Uint16Array] {
  const numbers = numbersOf(values);
  if (numbers) return [numbers];
  const [cells = values, picks] = distinctOf(values) ?? [];
  const json = jsonArray(cells.length, (index) => toCell(cells[index]));
  return picks ? [json, picks] : [json];
}
