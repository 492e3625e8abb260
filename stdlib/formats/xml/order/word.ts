const BORDERS = "top left|start bottom right|end insideH insideV tl2br tr2bl between bar";

export const WORD_ORDER: Readonly<Record<string, string>> = {
  "w:body": "* sectPr",
  "w:p": "pPr *",
  "w:r": "rPr *",
  "w:tbl": "bookmarkStart|bookmarkEnd tblPr tblGrid *",
  "w:tblGrid": "gridCol tblGridChange",
  "w:tr": "tblPrEx trPr *",
  "w:tc": "tcPr *",
  "w:sdt": "sdtPr sdtEndPr sdtContent",
  "w:pPr": `pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs
    suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd
    snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment
    textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange`,
  "w:rPr": `ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss
    imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText
    vertAlign rtl cs em lang eastAsianLayout specVanish oMath * rPrChange`,
  "w:numPr": "ilvl numId numberingChange ins",
  "w:tblPr w:tblPrEx": `tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc
    tblCellSpacing tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption tblDescription
    tblPrChange|tblPrExChange`,
  "w:trPr": "* ins del trPrChange",
  "w:tcPr": `cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText vAlign hideMark
    headers cellIns|cellDel|cellMerge tcPrChange`,
  "w:tblBorders w:tcBorders w:pBdr w:tcMar w:tblCellMar": BORDERS,
  "w:sectPr": `headerReference|footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType
    pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi rtlGutter docGrid printerSettings * sectPrChange`,
  "w:styles": "docDefaults latentStyles style",
  "w:style": `name aliases basedOn next link autoRedefine hidden uiPriority semiHidden unhideWhenUsed qFormat locked
    personal personalCompose personalReply rsid pPr rPr tblPr trPr tcPr tblStylePr`,
  "w:numbering": "numPicBullet abstractNum num numIdMacAtCleanup",
  "w:lvl": "start numFmt lvlRestart pStyle isLgl suff lvlText lvlPicBulletId legacy lvlJc pPr rPr",
};
