import { addressOf, parseArea } from "../../workbook/address.js";
import { element } from "../../xml/build.js";
import type { SheetEditor } from "./sheet-editor.js";

/** Keeps the first rows and columns in view, or none. */
export function freeze({ root }: SheetEditor, rows: number, columns: number): void {
  const views = root.ensure("x:sheetViews");
  const view = views.child("x:sheetView") ?? views.add(element("x:sheetView", { workbookViewId: 0 }));
  view.removeAll("x:pane", "x:selection").set({ topLeftCell: undefined });
  if (rows + columns === 0) return;
  const activePane = columns === 0 ? "bottomLeft" : rows === 0 ? "topRight" : "bottomRight";
  const topLeftCell = addressOf({ row: rows, column: columns });
  view.add(
    element("x:pane", {
      xSplit: columns || undefined,
      ySplit: rows || undefined,
      topLeftCell,
      activePane,
      state: "frozen",
    }),
  );
}

export function frozenOn({ root }: SheetEditor): { rows: number; columns: number } | undefined {
  const view = root.child("x:sheetViews", "x:sheetView");
  const { state = "", xSplit = 0, ySplit = 0 } = view?.child("x:pane")?.attributes ?? {};
  const start = parseArea(view?.attributes.topLeftCell ?? "A1");
  const edge = (split: unknown, from = 0): number => (Number(split) ? Number(split) + from : 0);
  return state.startsWith("frozen")
    ? { rows: edge(ySplit, start?.top), columns: edge(xSplit, start?.left) }
    : undefined;
}
