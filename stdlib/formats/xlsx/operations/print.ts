import * as z from "zod/mini";
import { between, wholeBetween } from "../../../../src/support/arguments.js";
import { COLUMNS, ROWS, spanOf, withSpan } from "../../formulas/move-areas.js";
import { areaOf, referencesIn } from "../../formulas/move-references.js";
import { sheetOption } from "../../table/options.js";
import { POINTS_PER_INCH } from "../../units.js";
import { fixedReference, WHOLE_SHEET } from "../../workbook/address.js";
import { element } from "../../xml/build.js";
import { flag, isWholeColumns, locate, placeField, sheetIndex, workbookOperation } from "./operation.js";

const PAPERS = { letter: 1, legal: 5, A3: 8, A4: 9, A5: 11 } as const;
const [AREA_NAME, TITLES_NAME] = ["_xlnm.Print_Area", "_xlnm.Print_Titles"];
/** Excel allows 255 characters, with its codes. */
const marginText = z.optional(z.nullable(z.string().check(z.maxLength(200))));
const cells = z.optional(z.nullable(placeField));
const pages = z.optional(wholeBetween(0, 1000));

/** A header or footer in the middle of the page. An ampersand would begin a code. */
function coded(text: string): string {
  return `&C${text.replaceAll("&", "&&").replaceAll("{page}", "&P").replaceAll("{pages}", "&N")}`;
}

export const print = workbookOperation(
  '{ op: "print", sheet: "Costs", orientation: "landscape", pagesWide: 1, repeatRows: 1 }',
  {
    sheet: sheetOption,
    area: cells,
    repeatRows: cells,
    repeatColumns: cells,
    orientation: z.optional(z.enum(["portrait", "landscape"])),
    paper: z.optional(z.enum(["A3", "A4", "A5", "letter", "legal"])),
    pagesWide: pages,
    pagesTall: pages,
    margin: z.optional(between(0, 216)),
    header: marginText,
    footer: marginText,
    gridlines: flag,
  },
  ({ book }, given) => {
    const index = sheetIndex(book, given.sheet);
    const [{ root }, name] = [book.sheet(index), book.names[index] as string];
    const { area, repeatRows, repeatColumns, orientation, paper, pagesWide, pagesTall, header, footer, gridlines } =
      given;
    if (area !== undefined)
      book.define(
        AREA_NAME,
        area === null ? undefined : fixedReference(name, locate(book, { sheet: name, at: area }).area),
        index,
      );
    if (repeatRows !== undefined || repeatColumns !== undefined) {
      const old = referencesIn(book.define(TITLES_NAME, undefined, index)?.text ?? "").flatMap(
        (reference) => areaOf(reference) ?? [],
      );
      const titles = (
        [
          [COLUMNS, repeatColumns],
          [ROWS, repeatRows],
        ] as const
      ).flatMap(([axis, at]) => {
        if (at === undefined) return old.filter((each) => isWholeColumns(each) === (axis === COLUMNS));
        return at === null ? [] : withSpan(WHOLE_SHEET, axis, spanOf(locate(book, { sheet: name, at }).area, axis));
      });
      book.define(TITLES_NAME, titles.map((each) => fixedReference(name, each)).join(",") || undefined, index);
    }
    if (orientation) root.ensure("x:pageSetup").set({ orientation });
    if (paper) root.ensure("x:pageSetup").set({ paperSize: PAPERS[paper] });
    if (pagesWide !== undefined || pagesTall !== undefined) {
      root.ensure("x:sheetPr", "x:pageSetUpPr").set({ fitToPage: pagesWide || pagesTall ? 1 : undefined });
      root.ensure("x:pageSetup").set({ fitToWidth: pagesWide ?? 0, fitToHeight: pagesTall ?? 0 });
    }
    if (given.margin !== undefined) {
      const inches = given.margin / POINTS_PER_INCH;
      root.put(
        element("x:pageMargins", {
          left: inches,
          right: inches,
          top: inches,
          bottom: inches,
          header: inches / 2,
          footer: inches / 2,
        }),
      );
    }
    for (const [holder, text] of [
      ["x:oddHeader", header],
      ["x:oddFooter", footer],
    ] as const) {
      if (text) root.ensure("x:headerFooter", holder).text = coded(text);
      else if (text !== undefined) root.child("x:headerFooter")?.removeAll(holder);
    }
    if (gridlines !== undefined) root.ensure("x:printOptions").set({ gridLines: Number(gridlines) });
    return `set how ${name} prints`;
  },
);
