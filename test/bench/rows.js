import { EDITING_ROWS } from "./rows/editing.js";
import { figuresByParse, figuresByRead } from "./rows/figures.js";
import { FORMULA_ROWS } from "./rows/formulas.js";
import { MESSAGE_ROWS } from "./rows/messages.js";
import { PDF_ROWS } from "./rows/pdf.js";
import { RENDER_ROWS } from "./rows/render.js";
import { REPORT_ROWS } from "./rows/reports.js";
import { csv, reads, roots, warmRun } from "./rows/runs.js";
import { SQL_ROWS } from "./rows/sql.js";
import { cold, coldTypeScript, everyModule, idle } from "./rows/start.js";
import { STORED_ROWS } from "./rows/stored.js";
import { bigCommit, checkpoint, grep, writes } from "./rows/tree.js";
import { compareContracts, redlineContract } from "./rows/word.js";
import { readWorkbook, writeWorkbook } from "./rows/workbooks.js";

/** In the order of the report. */
export const ROWS = {
  cold,
  coldTypeScript,
  everyModule,
  warmRun,
  writes,
  bigCommit,
  reads,
  roots,
  csv,
  grep,
  checkpoint,
  idle,
  ...MESSAGE_ROWS,
  ...STORED_ROWS,
  readWorkbook,
  writeWorkbook,
  figuresByRead,
  figuresByParse,
  redlineContract,
  compareContracts,
  ...FORMULA_ROWS,
  ...EDITING_ROWS,
  ...PDF_ROWS,
  ...SQL_ROWS,
  ...REPORT_ROWS,
  ...RENDER_ROWS,
};
