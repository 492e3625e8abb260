// One text column of a large file. `read` gives the spellings of one name its commonest, which takes a count of them
// all. That count is made only if the query uses the column, and meets a text that the sample lacked.
import { shown } from "../../../src/support/arguments.js";
import { respellings, tidied } from "../../formats/table/spellings.js";
import { type Database, quotedText } from "../database.js";
import type { SampledColumn } from "./cells.js";
import type { Scanning } from "./scanning.js";
import { withFeeds } from "./text-file.js";

/** A column whose sample has more different texts is sure to have others. */
const MAX_CATEGORIES = 300;
/** More texts than this are quicker to look up than to compare in turn. */
const MAX_COMPARED = 10;
const MAX_TWINS = 500_000;
const UNTIDY = "'^\\s|\\s$|  |[\\r\\x00\\x{200b}\\x{feff}\\x{2028}\\x{2029}]|[^\\P{Zs} ]'";
const [WIDE, NARROW] = [0xff01, 0x21].map((first) =>
  quotedText(String.fromCodePoint(...Array.from({ length: 94 }, (_, at) => first + at))),
);

/** A test that most texts pass, at a fraction of the cost of a regular expression. */
function isPlainlyTidy(text: string): string {
  const ends = [" ", "\t", "\n", "\f"].map((space) => `not suffix(${text}, '${space}')`);
  const within = ["  ", "\r", "\0"].map((mark) => `not contains(${text}, ${quotedText(mark)})`);
  return [`${text} >= '!'`, `strlen(${text}) = length(${text})`, ...ends, ...within].join(" and ");
}

/** The same for any two texts that may be spellings of one name. */
function likenessOf(text: string): string {
  const narrow = `if(regexp_matches(${text}, '[\\x{ff01}-\\x{ff5e}]'), translate(${text}, ${WIDE}, ${NARROW}), ${text})`;
  const bare = `regexp_replace(nfc_normalize(${narrow}), '[\\s\\pZ.\\x00\\x{200b}\\x{feff}]', '', 'g')`;
  const isAscii = `not regexp_matches(${text}, '[^ -~]')`;
  return `hash(lower(if(${isAscii}, replace(replace(${text}, ' ', ''), '.', ''), ${bare})))`;
}

export class TextReader {
  private readonly database: Database;
  private readonly sampled: SampledColumn;
  private readonly stop: (expression: string) => string;
  private readonly respell: (expression: string) => string;
  /** The sample's texts, if they are few and tidy. */
  private readonly categories: string[];
  private to: Map<string, string>;
  /** Once the spellings are counted: the SQL for those that are to be changed, or "". */
  private twins: string | undefined;
  private readonly toCount: Set<string>;

  /** A preview, which compares no texts, goes by the sample's spellings. */
  constructor(database: Database, sampled: SampledColumn, { isPreview, toCount }: Scanning) {
    this.toCount = toCount;
    this.database = database;
    this.sampled = sampled;
    this.to = respellings(
      sampled.name,
      sampled.texts.map((text) => text.trim()),
    ).to;
    const distinct = [...new Set(sampled.texts)].filter(Boolean);
    const areTidy = this.to.size === 0 && distinct.every((text) => text === text.trim());
    this.categories = areTidy && distinct.length <= MAX_CATEGORIES ? distinct : [];
    if (isPreview) this.twins = [...this.to.keys()].map(quotedText).join();
    this.stop = database.register(() => {
      toCount.add(sampled.name);
      throw new Error("the column's spellings have to be counted");
    });
    this.respell = database.register((texts) =>
      texts.map((text) => text && ((this.to.get(text) ?? tidied(withFeeds(text))) || null)),
    );
  }

  valueOf(text: string): string {
    if (this.twins === undefined) {
      const known = this.categories.map(quotedText);
      const isKnown =
        known.length > MAX_COMPARED
          ? `try_cast(${text} as enum(${known})) is not null`
          : ["false", ...known.map((each) => `${text} = ${each}`)].join(" or ");
      return `case when ${isKnown} or ${text} is null then ${text} else ${this.stop(text)} end`;
    }
    const trimmed = `trim(${text})`;
    const tests = [`regexp_matches(${trimmed}, ${UNTIDY})`, `nfc_normalize(${text}) <> ${text}`];
    if (this.twins) tests.push(`${trimmed} in (${this.twins})`);
    const isNoTwin = this.twins ? ` and ${text} not in (${this.twins})` : "";
    return `case when ${isPlainlyTidy(text)}${isNoTwin} then ${text} when ${tests.join(" or ")} then ${this.respell(trimmed)} else nullif(${trimmed}, '') end`;
  }

  /** `text` is the column in `from`. */
  async learn(text: string, from: string): Promise<boolean> {
    const { path, name } = this.sampled;
    if (this.twins !== undefined || !this.toCount.has(name)) return false;
    const found = await this.database.rows<[string, bigint]>(
      `with counted as materialized (
         select text, count(*) as count, ${likenessOf("text")} as likeness from (select trim(${text}) as text from ${from}) group by text)
       select text, count from counted where likeness in (select likeness from counted group by 1 having count(*) > 1)
       order by text limit ${MAX_TWINS + 1}`,
    );
    if (found.length > MAX_TWINS) {
      throw new RangeError(
        `${path}: ${shown(name)} has over ${MAX_TWINS} texts that differ from another only by case or spaces. To take them as they are, give the file { path, raw: true } in { tables }.`,
      );
    }
    const counts = new Map(found.map(([each, count]) => [each, Number(count)]));
    // On a tie the first spelling wins, so the sample's come first.
    const inOrder = new Set([
      ...this.sampled.texts.map((each) => each.trim()).filter((each) => counts.has(each)),
      ...counts.keys(),
    ]);
    this.to = respellings(name, [...inOrder], counts).to;
    const twins = [...this.to.keys()];
    this.twins =
      twins.length > 0 ? `from ${await this.database.load(1, twins.length, (row) => twins[row] ?? null)}` : "";
    return true;
  }
}
