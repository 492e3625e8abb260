import { damaged, passwordNeeded } from "../../damage.js";
import { isPdf } from "./kind.js";
import { mentionsLayers } from "./layers.js";
import { LOAD_ERRORS, type Pdfium, PdfiumFailure, withHandle } from "./pdfium.js";

/** In points, as the page is shown: cropped and rotated. */
interface PageSize {
  width: number;
  height: number;
}

export interface PdfPage extends PageSize {
  engine: Pdfium;
  handle: number;
}

/** An open PDF. Pages count from 1. */
export class PdfFile {
  readonly engine: Pdfium;
  readonly handle: number;
  readonly path: string;
  readonly pageCount: number;
  private readonly bytes: Uint8Array;
  private layered: boolean | undefined;
  private filling: { info: number; form: number } | undefined;

  constructor(engine: Pdfium, handle: number, path: string, bytes: Uint8Array) {
    this.bytes = bytes;
    this.engine = engine;
    this.handle = handle;
    this.path = path;
    this.pageCount = engine.c.FPDF_GetPageCount(handle);
  }

  get mayHaveLayers(): boolean {
    this.layered ??= mentionsLayers(this.bytes);
    return this.layered;
  }

  /** PDFium's handle on the file's form, made when first needed. */
  get form(): number {
    const { c } = this.engine;
    if (!this.filling) {
      const info = c.PDFiumExt_OpenFormFillInfo();
      this.filling = { info, form: c.PDFiumExt_InitFormFillEnvironment(this.handle, info) };
    }
    return this.filling.form;
  }

  close(): void {
    if (!this.filling) return;
    this.engine.c.PDFiumExt_ExitFormFillEnvironment(this.filling.form);
    this.engine.c.PDFiumExt_CloseFormFillInfo(this.filling.info);
  }

  pageSize(page: number): PageSize {
    const { engine, handle } = this;
    const [width = 0, height = 0] = engine.read("HEAPF32", 2, (to) =>
      engine.c.FPDF_GetPageSizeByIndexF(handle, page - 1, to),
    );
    return { width, height };
  }

  withPage<Result>(page: number, use: (page: PdfPage) => Result): Result {
    const { engine } = this;
    const handle = engine.c.FPDF_LoadPage(this.handle, page - 1);
    if (!handle) throw damaged(this.path, `its page ${page} can't be read`);
    try {
      return use({ engine, handle, ...this.pageSize(page) });
    } finally {
      engine.c.FPDF_ClosePage(handle);
    }
  }
}

function refusal(code: number, bytes: Uint8Array, path: string): Error {
  if (code === LOAD_ERRORS.password) return passwordNeeded(path);
  if (code === LOAD_ERRORS.security) {
    return new Error(`${path} is encrypted with a certificate or rights management. Ask for an unprotected copy.`);
  }
  if (bytes.length === 0) return damaged(path, "it is empty");
  if (isPdf(bytes)) return damaged(path, "it starts as a PDF, but is cut short or its structure is broken");
  const start = JSON.stringify(
    Buffer.from(bytes.subarray(0, 24))
      .toString("latin1")
      .replace(/[^ -~]/g, "·"),
  );
  return new Error(`${path} is not a PDF: it starts with ${start}. Use the describe tool to see what it is.`);
}

/** Opens a PDF for as long as `use` takes. For engines only; `path` is for messages. */
export function withPdf<Result>(
  bytes: Uint8Array,
  path: string,
  use: (pdf: PdfFile) => Result | Promise<Result>,
): Promise<Result> {
  return withHandle(bytes, "", async (engine, handle) => {
    if (!handle) throw refusal(engine.c.FPDF_GetLastError(), bytes, path);
    const pdf = new PdfFile(engine, handle, path, bytes);
    if (pdf.pageCount === 0) throw damaged(path, "it has no pages");
    try {
      return await use(pdf);
    } finally {
      pdf.close();
    }
  }).catch((error: unknown) => {
    throw error instanceof PdfiumFailure ? damaged(path, error) : error;
  });
}
