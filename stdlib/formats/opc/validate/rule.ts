import type { XmlScanner } from "../../xml/scanner.js";
import type { Part } from "../package.js";

/** Something that makes Office refuse a file, or offer to repair it. */
export interface PackageFault {
  part: Part;
  /** Which check found it. */
  check: string;
  /** What is wrong, worded to follow the part's name. */
  what: string;
  fix: string;
  /** How many places in the part have it. `what` is about the first. */
  count: number;
}

export type ReportFault = (check: string, what: string, fix: string) => void;

/** A check that is shown one part's tags in order, since a sheet may be too large for a tree. Names use our prefixes. */
export interface PartRule {
  open(name: string, tag: XmlScanner, parent: string): void;
  /** `tag.textBefore()` is the text of an element that has no children, unless `tag.empty`. */
  close?(name: string, tag: XmlScanner): void;
  /** Among a sheet's rows: where the run of rows ends that no rule need see. `prefixes` are those in force. */
  passOverRows?(text: string, start: number, prefixes: ReadonlyMap<string, string>): number;
  end?(): void;
}

export const REBUILD = "Make the file again with this module's calls or its library, rather than by editing its parts.";
