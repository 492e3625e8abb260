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
