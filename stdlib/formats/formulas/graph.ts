import type { Position } from "../workbook/address.js";
import type { Reference } from "./compile.js";

/** A formula, a changed cell, or a run of them down a column. */
export interface Vertex {
  inputs: Vertex[];
  users: Vertex[];
}

interface ColumnIndex {
  cells: Array<{ row: number; vertex: Vertex }>;
  /** Halves, quarters and so on of `cells`, so that a range has few edges however long it is. */
  runs: Map<number, Vertex>;
}

function link(user: Vertex, input: Vertex): void {
  user.inputs.push(input);
  input.users.push(user);
}

function runOf(index: ColumnIndex, id: number, from: number, to: number): Vertex {
  if (to - from === 1) return (index.cells[from] as ColumnIndex["cells"][number]).vertex;
  let run = index.runs.get(id);
  if (!run) {
    run = { inputs: [], users: [] };
    index.runs.set(id, run);
    const middle = (from + to) >> 1;
    link(run, runOf(index, 2 * id, from, middle));
    link(run, runOf(index, 2 * id + 1, middle, to));
  }
  return run;
}

function linkRows(user: Vertex, index: ColumnIndex, top: number, bottom: number): void {
  const visit = (id: number, from: number, to: number): void => {
    const [first, last] = [Number(index.cells[from]?.row), Number(index.cells[to - 1]?.row)];
    if (last < top || first > bottom) return;
    if (first >= top && last <= bottom) link(user, runOf(index, id, from, to));
    else {
      visit(2 * id, from, (from + to) >> 1);
      visit(2 * id + 1, (from + to) >> 1, to);
    }
  };
  visit(1, 0, index.cells.length);
}

/** Joins each vertex to those whose cells it refers to. */
export function connect(
  vertices: ReadonlyArray<Vertex & { sheet: number; cells: Position[]; references: readonly Reference[] }>,
): void {
  const sheets: Array<Map<number, ColumnIndex>> = [];
  for (const vertex of vertices) {
    const columns = sheets[vertex.sheet] ?? new Map<number, ColumnIndex>();
    sheets[vertex.sheet] = columns;
    for (const { row, column } of vertex.cells) {
      if (!columns.has(column)) columns.set(column, { cells: [], runs: new Map() });
      columns.get(column)?.cells.push({ row, vertex });
    }
  }
  for (const columns of sheets) for (const { cells } of columns?.values() ?? []) cells.sort((a, b) => a.row - b.row);
  for (const vertex of vertices) {
    for (const { sheet, area } of vertex.references) {
      for (const [column, index] of sheets[sheet] ?? []) {
        if (column >= area.left && column <= area.right) linkRows(vertex, index, area.top, area.bottom);
      }
    }
  }
}

/** The seeds and all that use them, however indirectly, except through `barriers`. */
export function withUsers(seeds: Iterable<Vertex>, barriers?: ReadonlySet<Vertex>): Set<Vertex> {
  const reached = new Set(seeds);
  for (const { users } of reached) for (const user of users) if (!barriers?.has(user)) reached.add(user);
  return reached;
}

/** Each vertex after its inputs, as far as circles allow. */
export function inputsFirst<Kind extends Vertex>(vertices: readonly Kind[]): Kind[] {
  const wanted = new Set<Vertex>(vertices);
  const entered = new Set<Vertex>();
  const order: Kind[] = [];
  const stack = vertices.map((vertex): [Vertex, boolean] => [vertex, false]).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [vertex, leaving] = top;
    if (leaving && wanted.has(vertex)) order.push(vertex as Kind);
    if (entered.has(vertex)) continue;
    entered.add(vertex);
    stack.push([vertex, true]);
    for (const input of vertex.inputs) if (!entered.has(input)) stack.push([input, false]);
  }
  return order;
}
