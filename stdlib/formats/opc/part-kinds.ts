/** A kind of part that we can add, under the last word of the relationship that leads to it. */
export interface PartKind {
  /** `~` is the main part's folder, and `#` the first free number. With no `#`, only a second such part is numbered. */
  name: string;
  contentType: string;
  /** The start of its relationship's type, where that is not the standard's. */
  base?: string;
}

export type OfficeFormat = "xlsx" | "docx" | "pptx";

const OFFICE = "application/vnd.openxmlformats-officedocument";
const [SHEET, WORD, SLIDES] = [`${OFFICE}.spreadsheetml`, `${OFFICE}.wordprocessingml`, `${OFFICE}.presentationml`];
const MICROSOFT = "http://schemas.microsoft.com/office";

const COMMON_KINDS: Readonly<Record<string, PartKind>> = {
  "core-properties": {
    name: "docProps/core.xml",
    contentType: "application/vnd.openxmlformats-package.core-properties+xml",
    base: "http://schemas.openxmlformats.org/package/2006/relationships/metadata",
  },
  "extended-properties": { name: "docProps/app.xml", contentType: `${OFFICE}.extended-properties+xml` },
  theme: { name: "~/theme/theme#.xml", contentType: `${OFFICE}.theme+xml` },
  chart: { name: "~/charts/chart#.xml", contentType: `${OFFICE}.drawingml.chart+xml` },
  package: { name: "~/embeddings/Microsoft_Excel_Sheet#.xlsx", contentType: `${SHEET}.sheet` },
};

export const PART_KINDS: Readonly<Record<OfficeFormat, Readonly<Record<string, PartKind>>>> = {
  xlsx: {
    ...COMMON_KINDS,
    officeDocument: { name: "xl/workbook.xml", contentType: `${SHEET}.sheet.main+xml` },
    worksheet: { name: "~/worksheets/sheet#.xml", contentType: `${SHEET}.worksheet+xml` },
    styles: { name: "~/styles.xml", contentType: `${SHEET}.styles+xml` },
    sharedStrings: { name: "~/sharedStrings.xml", contentType: `${SHEET}.sharedStrings+xml` },
    sheetMetadata: { name: "~/metadata.xml", contentType: `${SHEET}.sheetMetadata+xml` },
    table: { name: "~/tables/table#.xml", contentType: `${SHEET}.table+xml` },
    comments: { name: "~/comments#.xml", contentType: `${SHEET}.comments+xml` },
    drawing: { name: "~/drawings/drawing#.xml", contentType: `${OFFICE}.drawing+xml` },
    vmlDrawing: { name: "~/drawings/vmlDrawing#.vml", contentType: `${OFFICE}.vmlDrawing` },
  },
  docx: {
    ...COMMON_KINDS,
    officeDocument: { name: "word/document.xml", contentType: `${WORD}.document.main+xml` },
    styles: { name: "~/styles.xml", contentType: `${WORD}.styles+xml` },
    numbering: { name: "~/numbering.xml", contentType: `${WORD}.numbering+xml` },
    settings: { name: "~/settings.xml", contentType: `${WORD}.settings+xml` },
    header: { name: "~/header#.xml", contentType: `${WORD}.header+xml` },
    footer: { name: "~/footer#.xml", contentType: `${WORD}.footer+xml` },
    footnotes: { name: "~/footnotes.xml", contentType: `${WORD}.footnotes+xml` },
    endnotes: { name: "~/endnotes.xml", contentType: `${WORD}.endnotes+xml` },
    comments: { name: "~/comments.xml", contentType: `${WORD}.comments+xml` },
    commentsExtended: {
      name: "~/commentsExtended.xml",
      contentType: `${WORD}.commentsExtended+xml`,
      base: `${MICROSOFT}/2011/relationships`,
    },
  },
  pptx: {
    ...COMMON_KINDS,
    officeDocument: { name: "ppt/presentation.xml", contentType: `${SLIDES}.presentation.main+xml` },
    slide: { name: "~/slides/slide#.xml", contentType: `${SLIDES}.slide+xml` },
    slideLayout: { name: "~/slideLayouts/slideLayout#.xml", contentType: `${SLIDES}.slideLayout+xml` },
    slideMaster: { name: "~/slideMasters/slideMaster#.xml", contentType: `${SLIDES}.slideMaster+xml` },
    notesSlide: { name: "~/notesSlides/notesSlide#.xml", contentType: `${SLIDES}.notesSlide+xml` },
    notesMaster: { name: "~/notesMasters/notesMaster#.xml", contentType: `${SLIDES}.notesMaster+xml` },
    presProps: { name: "~/presProps.xml", contentType: `${SLIDES}.presProps+xml` },
    viewProps: { name: "~/viewProps.xml", contentType: `${SLIDES}.viewProps+xml` },
    tableStyles: { name: "~/tableStyles.xml", contentType: `${SLIDES}.tableStyles+xml` },
  },
};

/** `format` is its extension, such as `png` or `jpeg`. */
export function imagePartKind(format: string): PartKind {
  return { name: `~/media/image#.${format}`, contentType: format === "svg" ? "image/svg+xml" : `image/${format}` };
}

/** The content type of the main part, which Office requires to agree with the file's extension. */
export const MAIN_TYPES: Readonly<Record<string, string>> = {
  ".xlsx": `${SHEET}.sheet.main+xml`,
  ".xltx": `${SHEET}.template.main+xml`,
  ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
  ".xltm": "application/vnd.ms-excel.template.macroEnabled.main+xml",
  ".docx": `${WORD}.document.main+xml`,
  ".dotx": `${WORD}.template.main+xml`,
  ".docm": "application/vnd.ms-word.document.macroEnabled.main+xml",
  ".dotm": "application/vnd.ms-word.template.macroEnabledTemplate.main+xml",
  ".pptx": `${SLIDES}.presentation.main+xml`,
  ".potx": `${SLIDES}.template.main+xml`,
  ".ppsx": `${SLIDES}.slideshow.main+xml`,
  ".pptm": "application/vnd.ms-powerpoint.presentation.macroEnabled.main+xml",
  ".potm": "application/vnd.ms-powerpoint.template.macroEnabled.main+xml",
  ".ppsm": "application/vnd.ms-powerpoint.slideshow.macroEnabled.main+xml",
};
