// Reads a query's words with DuckDB's own tokeniser, to find its files and refuse what it may not do.
import type { DuckDBConnection } from "@duckdb/node-api";
import { shown } from "../../src/support/arguments.js";
import { CALLBACK, openParser } from "./database.js";
import type { SqlPlan } from "./job.js";

interface Token {
  /** In bytes. */
  start: number;
  text: string;
  /** Its text in lower case. */
  word: string;
}

const STARTS = /^(select|from|with|values|pivot|unpivot|pivot_wider|pivot_longer|describe|summarize|table|\()$/;
const BEFORE_TABLE = /^(from|join|pivot|unpivot|pivot_wider|pivot_longer|describe|summarize|table)$/;
const ENDS_FROM = /^(select|where|group|having|window|qualify|order|limit|values|pivot|unpivot)$/;
/** Their arguments may be joined by `from`. */
const TAKES_FROM = /^(extract|trim|substring|overlay)$/;
const READER = /^(read_(csv|json|ndjson|parquet|xlsx)(_auto)?|parquet_scan)$/;
/** The table functions that open files, run other statements, change the database or tell of the host. */
const REFUSED = new RegExp(
  `^((read|duckdb|pragma|arrow)_\\w+|parquet_(\\w*metadata|scan|schema|bloom_probe)|sniff_csv|query|query_table|json_execute_serialized_sql|(en|dis)able_\\w+|\\w+_external_resource\\w*|(force_)?checkpoint|truncate_duckdb_logs|sql_auto_complete|which_secret|seq_scan|${CALLBACK})$`,
);
const RESHAPES = /^(where|group|order|join|distinct|qualify|union|except|intersect|pivot|unpivot|summarize|\()$/;
const MIXES = /^(union|except|intersect|case|if|ifnull|coalesce|greatest|least|unpivot|values|list_value|\[)$/;
const BEFORE_STAR = /^(select|distinct|[(,.])$/;

let parser: Promise<DuckDBConnection> | undefined;

async function tokensOf(sql: string): Promise<Token[]> {
  parser ??= openParser();
  const reader = await (await parser).runAndReadAll("from sql_tokenize($1)", [sql]);
  return (reader.getRows() as Array<[number, string, string]>)
    .filter(([, kind, text]) => kind !== "COMMENT" && text !== "")
    .map(([start, , text]) => ({ start, text, word: text.toLowerCase() }));
}

function unquoted(text: string): string {
  const [mark = ""] = text;
  return /['"]/.test(mark) ? text.slice(1, -1).replaceAll(mark + mark, mark) : text;
}

/** `read_csv('/a.csv')` is `'/a.csv'`. Spaces take the place of what goes, so that an error's position still holds. */
function withoutReaders(sql: string, tokens: Token[]): { sql: string; tokens: Token[] } {
  const gone = new Set<Token>();
  tokens.forEach((token, at) => {
    const [open, path, close] = tokens.slice(at + 1, at + 4);
    const isCall = READER.test(token.word) && open?.text === "(" && path?.text[0] === "'" && close?.text === ")";
    if (isCall) gone.add(token).add(open).add(close);
  });
  for (let at = tokens.length - 1; tokens[at]?.text === ";"; at--) gone.add(tokens[at] as Token);
  const bytes = Buffer.from(sql);
  for (const { start, text } of gone) bytes.fill(" ", start, start + text.length);
  return { sql: bytes.toString(), tokens: tokens.filter((token) => !gone.has(token)) };
}

function refuseOtherWork(tokens: Token[]): void {
  if (!STARTS.test(tokens[0]?.word ?? "") || tokens.some(({ text }) => text === ";")) {
    throw new TypeError(
      "sql must be one SELECT statement, and nothing is kept between calls. Name steps with WITH, and write a file with { output }.",
    );
  }
  const called = tokens.find(({ word }, at) => tokens[at + 1]?.text === "(" && REFUSED.test(unquoted(word)));
  if (!called) return;
  throw new TypeError(
    `${called.text}(…) is not available here. Name a file by its path, as in from '/inbox/a.csv', or with options, as in query("from t", { tables: { t: { path: "/inbox/a.csv", delimiter: ";" } } }).`,
  );
}

/** The quoted texts that stand where a table does. */
function pathsIn(tokens: Token[]): string[] {
  const paths = new Set<string>();
  /** For each open bracket, what its words are at the moment. */
  const clauses: Array<"from" | "arguments" | "other"> = ["other"];
  let isTableNext = false;
  tokens.forEach(({ text, word }, at) => {
    const before = tokens[at - 1]?.word ?? "";
    if (isTableNext && /^('|"\/)/.test(text)) paths.add(unquoted(text));
    if (text === "(" || text === "[" || text === "{") {
      clauses.push(TAKES_FROM.test(before) ? "arguments" : "other");
      return;
    }
    if (/^[)\]}]$/.test(text)) clauses.pop();
    const isComparison = before === "distinct" && /^(is|not)$/.test(tokens[at - 2]?.word ?? "");
    const startsTable = BEFORE_TABLE.test(word) && !isComparison && clauses.at(-1) !== "arguments";
    if (ENDS_FROM.test(word)) clauses[clauses.length - 1] = "other";
    else if (startsTable) clauses[clauses.length - 1] = "from";
    isTableNext = startsTable || (text === "," && clauses.at(-1) === "from");
  });
  return [...paths];
}

export async function readStatement(given: string): Promise<Omit<SqlPlan, "sources"> & { paths: string[] }> {
  if (given.includes("\0")) throw new TypeError("sql has a NUL character. Pass such a value in { params }.");
  const { sql, tokens } = withoutReaders(given, await tokensOf(given));
  refuseOtherWork(tokens);
  // It parses by itself, so it can't close the brackets that it will be put in.
  await (await parser)?.extractStatements(sql).catch((cause: Error) => {
    throw new SyntaxError(cause.message.replace(/^Failed to extract statements: /, ""), { cause });
  });
  const paths = pathsIn(tokens);
  const remote = paths.find((path) => /^\w+:\/\//.test(path));
  if (remote) throw new TypeError(`${shown(remote)} is not in the tree, and SQL has no network. Save the file first.`);
  const words = tokens.map(({ word }) => unquoted(word));
  const isPreview = words.includes("limit") && !words.some((word) => RESHAPES.test(word));
  return {
    sql,
    paths,
    isPreview,
    namesFilename: words.includes("filename"),
    mixesColumns: words.some((word) => MIXES.test(word)),
    multiplies: words.some((word, at) => word.startsWith("*") && !BEFORE_STAR.test(words[at - 1] ?? "")),
  };
}
