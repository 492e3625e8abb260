import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { tieOut } from "../calls/tie-out.js";
import { UNLOCK_TYPES } from "../calls/unlock/binding.js";
import { validated } from "../calls/validated.js";
import { withChartType } from "../formats/charts/types.js";
import { ooxmlKind } from "../formats/opc/kind.js";
import { isPdf } from "../formats/pdf/read/kind.js";
import { docxLibrary, fontkitLibrary, pdfkitLibrary, pdfLibLibrary } from "../libraries/index.js";
import types from "./api.d.ts?raw";
import { bindings } from "./bindings.js";
import { engines } from "./engines.js";
import docs from "./README.md?raw";
import brief from "./skills/brief.md?raw";
import filling from "./skills/fill.md?raw";
import longReport from "./skills/long-report.md?raw";
import reading from "./skills/read.md?raw";
import redacting from "./skills/redact.md?raw";
import redlining from "./skills/redline.md?raw";

/** The names of the docx library that scripts can also import from this module. */
const DOCX_NAMES = `Document, Paragraph, TextRun, Table, TableRow, TableCell, ImageRun, Header, Footer, PageBreak,
  ExternalHyperlink, InternalHyperlink, Bookmark, TableOfContents, SimpleField, Numbering, Packer,
  AlignmentType, BorderStyle, EmphasisMarkType, HeadingLevel, HeightRule, HighlightColor,
  LevelFormat, LineRuleType, NumberFormat, PageNumber, PageOrientation, SectionType, ShadingType,
  TabStopPosition, TabStopType, TextDirection, UnderlineType, VerticalAlign, VerticalAlignTable,
  WidthType`;

/**
 * `env:documents`: writes, reads, edits and checks PDFs and Word files.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [documents()] });
 */
export function documents(): Adapter {
  return defineAdapter({
    name: "documents",
    description: "Writes PDF and Word reports; reads, edits, redlines, fills and redacts",
    types: `${withChartType(types)}\n${UNLOCK_TYPES}\n/** The docx 9 library's own, for what a spec can't say. */\nexport {\n  ${DOCX_NAMES}\n} from "docx";\n`,
    docs,
    skills: [
      {
        name: "pdf-brief",
        summary: "Report on a table: a PDF or Word brief with a chart",
        body: brief,
        needs: ["spreadsheets"],
      },
      {
        name: "long-report",
        summary: "Turn Markdown into a PDF or Word report with a cover and contents",
        body: longReport,
      },
      { name: "read-documents", summary: "Find facts in a long PDF or Word file, with their pages", body: reading },
      { name: "redact-pdf", summary: "Take names or numbers out of a PDF for good", body: redacting },
      { name: "redline", summary: "Return a Word contract with tracked changes and comments", body: redlining },
      { name: "fill-documents", summary: "Fill in a Word template or a PDF form", body: filling },
    ],
    handles: {
      extensions: [".pdf", ".docx", ".docm", ".dotx"],
      detect: (bytes) => isPdf(bytes) || ooxmlKind(bytes) === "docx",
    },
    repeatable: true,
    libraries: [pdfkitLibrary, pdfLibLibrary, fontkitLibrary, docxLibrary],
    reexports: Object.fromEntries(DOCX_NAMES.split(/,\s+/).map((member) => [member, { library: "docx", member }])),
    create: bindings,
    text: (path, fs, ctx) => engines(fs, ctx)("any-document", "sections", [path]),
    tieOut,
    check: validated((path, fs, ctx) => engines(fs, ctx)("any-document", "check", [path])),
  });
}
