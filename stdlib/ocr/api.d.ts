export interface Page {
  page: number;
  /** A table's row is a line, with tabs between its cells. */
  text: string;
  /** From 0 to 100. A text layer is 100, and a page with no words 0. */
  confidence: number;
  words: number;
  /** The text is the PDF's own, and was not recognised. */
  textLayer?: true;
  /** The words most likely to be misread. */
  doubtful?: string[];
}

/** Whether a PDF or image needs OCR. It recognises nothing, so it is quick. */
export function describe(path: string): Promise<{
  path: string;
  format: "pdf" | "image";
  bytes: number;
  totalPages: number;
  /** How many pages have text of their own. */
  textLayerPages: number;
  needsOcr: boolean;
  /** The pages that need it, such as "1-3,7". */
  scannedPages?: string;
  languages: string[];
}>;

/** The codes that `lang` takes here. */
export function languages(): Promise<string[]>;

/** Reads printed text in an image or a PDF. A scanned page takes a few seconds. */
export function recognize(
  path: string,
  options?: {
    /** A page, a list, "1-3,7" or "all", the default. */
    pages?: number | number[] | string;
    /** A code from `languages()`, or several as "eng+deu". */
    lang?: string;
    /** Pixels to the point for a PDF, or the enlargement of an image. Raise it for very small print. */
    scale?: number;
    /** Recognise pages that have a text layer too: for a garbled layer, or words in a picture. */
    force?: boolean;
  },
): Promise<{
  path: string;
  source: "pdf" | "image";
  language: string;
  /** The pages, joined by "\n\f\n". */
  text: string;
  characters: number;
  pages: Page[];
  totalPages: number;
  /** The mean over the recognised words, or 100 if all text came from a text layer. */
  confidence: number;
  /** Which pages to check, and why. */
  note?: string;
}>;
