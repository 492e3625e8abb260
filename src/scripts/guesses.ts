/** Packages that models import from memory, with what does that job here. */
interface Guess {
  /** Matches the package's name without its prefix or subpath, in lower case. */
  names: RegExp;
  /** Modules, best first, each with the export to take if one fits. Only those that are mounted are named. */
  instead?: [specifier: string, name?: string][];
  /** Said when none of them is. */
  otherwise?: string;
}

const GUESSES: Guess[] = [
  {
    names: /^(?:xlsx?|excel|sheetjs|sheets?$|workbooks?|(?:node|read|write)-(?:xlsx|excel)|openpyxl|pandas)/,
    instead: [["env:spreadsheets"], ["exceljs"]],
  },
  { names: /duckdb|sql|parquet|arrow$|^(?:arquero|polars|nodejs-polars)$/, instead: [["env:sql", "query"]] },
  { names: /^papa|csv|^d3-dsv$/, instead: [["env:std", "csv"]] },
  { names: /^json5?$/, instead: [["env:std", "json"]] },
  { names: /^(?:js-)?base-?64|^bytes$|^iconv/, instead: [["env:std", "bytes"]] },
  { names: /pdf|^reportlab$/, instead: [["env:documents", "pdf"], ["pdfkit"], ["pdf-lib"]] },
  { names: /docx|^(?:mammoth|word|docs?)$/, instead: [["env:documents", "docx"], ["docx"]] },
  { names: /^ppt|^(?:powerpoint|presentations?|decks?)$/, instead: [["env:slides"], ["pptxgenjs"]] },
  { names: /chart|^(?:d3|plot|vega|matplotlib)/, instead: [["env:charts"]] },
  { names: /^(?:sharp|jimp|canvas|pngjs|gm|img|pillow)$/, instead: [["env:images"]] },
  { names: /zip|^(?:archiver|tar|fflate|pako)$/, instead: [["env:archives"]] },
  { names: /mail|^(?:eml|postal-mime)$/, instead: [["env:email"]] },
  { names: /^tesseract/, instead: [["env:ocr"]] },
  { names: /ffmpeg|^(?:ffprobe|video|audio)$/, instead: [["env:media"]] },
  {
    names: /^(?:fs|fs-extra|graceful-fs|files?|filesystem|vfs|glob|globby|fast-glob|mkdirp|rimraf)$/,
    instead: [["env:fs"]],
  },
  { names: /^(?:assert|tests?|testing|vitest|jest|mocha|chai|expect)$/, instead: [["env:assert"]] },
  {
    names: /^(?:axios|got|ky|undici|request|superagent|https?|net|(?:node-|cross-)?fetch)$/,
    instead: [["env:fetch"]],
    otherwise: "Scripts have no network access here: work from the files in the tree.",
  },
  {
    names: /^(?:lodash|underscore|ramda)/,
    otherwise: "Use the language's own Object.groupBy, Map, Set and array methods (map, reduce, toSorted).",
  },
  { names: /^(?:moment|dayjs|date-fns|luxon|numeral)/, otherwise: "Use Date and Intl, which need no import." },
  {
    names: /^(?:child_process|execa|shelljs|zx|worker_threads|cluster)$/,
    otherwise: "Scripts can't start programs or threads: do the work in JavaScript.",
  },
  {
    names: /^(?:process|os|dotenv|yargs|commander|minimist)$/,
    otherwise: "Take input from the default export's argument, and return the result. Temporary files go in /tmp.",
  },
  { names: /^(?:timers|console)$/, otherwise: "setTimeout and console are globals: remove the import." },
];

export function guessFor(name: string): Guess | undefined {
  return GUESSES.find(({ names }) => names.test(name));
}
