/**
 * What the scanned files of one table share. A pass that one of them turns out to need is made for all, since a query
 * that started again for each would read the first files many times.
 */
export interface Scanning {
  /** The query only shows the first rows. */
  isPreview: boolean;
  /** The columns whose spellings must be counted. */
  toCount: Set<string>;
  hasOddRows: boolean;
  /** Together they are no larger than `read` could take. */
  fitsWhole: boolean;
}
