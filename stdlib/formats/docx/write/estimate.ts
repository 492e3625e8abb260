import type { Inputs } from "../../inputs.js";
import type { Report, ReportSection } from "../../report/compose.js";
import { layOut, type PaperSetup } from "../../report/layout/pages.js";
import { type Shaper, Typesetter } from "../../report/layout/typesetter.js";
import { lineRulerFor } from "../../text/widths.js";
import { WORD_FONTS } from "./house-styles.js";

/** The page on which Word is expected to put each heading, by its anchor. */
export async function headingPages(
  report: Report,
  sections: readonly ReportSection[],
  paper: PaperSetup,
  font: string,
  inputs: Inputs,
): Promise<Map<string | undefined, number>> {
  const shaper: Shaper = (text, { bold, code }) => [
    { text, width: lineRulerFor({ size: 1, bold, font: code ? WORD_FONTS.code : font })(text) },
  ];
  const type = new Typesetter(shaper, report.statedLeftward);
  return (await layOut(report, sections, paper, { type, inputs, forWord: true })).pageNumbers;
}
