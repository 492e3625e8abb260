export const SHEET_ORDER: Readonly<Record<string, string>> = {
  "x:workbook": `fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups externalReferences
    definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr
    webPublishObjects extLst`,
  "x:worksheet": `sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges
    scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr conditionalFormatting
    dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks customProperties
    cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF picture oleObjects controls
    webPublishItems tableParts extLst`,
  "x:headerFooter": "oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter",
  "x:sheetPr": "tabColor outlinePr pageSetUpPr",
  "x:sheetView": "pane selection pivotSelection extLst",
  "x:styleSheet": "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst",
  "x:font": "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme",
  "x:border": "start|left end|right top bottom diagonal vertical horizontal",
  "x:xf": "alignment protection extLst",
  "x:dxf": "font numFmt fill alignment border protection extLst",
  "x:table": "autoFilter sortState tableColumns tableStyleInfo extLst",
  "x:tableColumn": "calculatedColumnFormula totalsRowFormula xmlColumnPr extLst",
  "x:autoFilter": "filterColumn sortState extLst",
};
