// What a reader says of a file.

/** Something wrong with a deliverable. */
export interface Finding {
  /** A stable name for the kind of fault, such as `text-off-page`. */
  kind: string;
  /** The page, slide, cell or line: `page 2`, `slide 4`, `Sheet1!C5`. */
  where: string;
  message: string;
  fix: string;
}

/** A stretch of a document's text, with the place to cite for it. */
export interface TextSection {
  where: string;
  text: string;
}

/** A chart's data as a script gave it, for a file that keeps only the drawing. */
export interface DrawnChart {
  type: string;
  title: string;
  labels: string[];
  series: Array<{ name: string; values: Array<number | null> }>;
  /** Written after each value, such as `%`. */
  suffix: string;
}

/** A file and its bytes. `text` stands in for a format that only its own module reads. */
export interface FileToRead {
  path: string;
  bytes: Uint8Array;
  text?: string | undefined;
  /** It was not loaded, and `bytes` is empty. */
  isTooLarge?: boolean;
  /** It is a table that can't be read here, and that a module will condense if the check asks. */
  canCondense?: boolean;
  condensed?: CondensedTable | undefined;
}

/** What the check wants to know of a table that it can't load. */
export interface Sought {
  /** The deliverable's words in lower case, and its scripts' short strings. They name the groups that matter. */
  text: string;
  strings: string[];
  /** The scripts, and the numbers that they compare something with. */
  code: string;
  limits: number[];
  /** To be looked for among its cells. None is negative. */
  numbers: number[];
}

export interface CondensedColumn {
  name: string;
  kind: "text" | "date" | "number";
  /** Each group's text, first day or sum. */
  values: Array<string | number | null>;
  /** For numbers: how many each group has, and the least of them. */
  filled?: number[];
  least?: number[];
  /** Some of its numbers: those that were sought, and each group's least and greatest. */
  cells?: number[];
}

/** A table whose records are added up in groups, which no name, month or limit that is sought divides. */
export interface CondensedTable {
  /** How many records each group has. */
  counts: number[];
  columns: CondensedColumn[];
}

/** A deliverable, and all that its figures may have come from. */
export interface TieOutRequest {
  file: FileToRead;
  /** What it may be an edit of. */
  originals: FileToRead[];
  /** The files that its runs read, and that no script worked out. */
  inputs: FileToRead[];
  /** Other files that the agent may have read a figure in. Undefined until `wantsOthers` asks for them. */
  others?: FileToRead[] | undefined;
  /** The code and arguments of the runs that made it. None if it was written by hand. */
  scripts: Array<{ path: string; text: string }>;
  /** What the person wrote, and what the agent's other tools answered. Undefined if the host doesn't say. */
  told: string[] | undefined;
  /** What other runs printed, with the code that printed it. */
  printed: Array<{ output: string; code: string }>;
  charts: DrawnChart[];
  maxFileBytes: number;
}

/** What came of holding a deliverable's figures against each other and against its inputs. */
export interface TieOut {
  findings: Finding[];
  /** In words: what was looked for, and what could not be. */
  checked: string[];
  unchecked: string[];
  /** A figure was not found in `inputs`, so the request should be made again with `others`. */
  wantsOthers?: boolean;
  /** A figure may be from a file that `canCondense`, so the request should be made again with those condensed. */
  sought?: Sought;
}
