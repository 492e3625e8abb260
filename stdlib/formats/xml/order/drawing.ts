const FILL = "noFill|solidFill|gradFill|blipFill|pattFill|grpFill";

export const DRAWING_ORDER: Readonly<Record<string, string>> = {
  "a:txBody p:txBody xdr:txBody c:rich c:txPr": "bodyPr lstStyle p",
  "a:p": "pPr * endParaRPr",
  "a:r a:fld a:br": "rPr pPr t",
  "a:pPr": `lnSpc spcBef spcAft buClrTx|buClr buSzTx|buSzPct|buSzPts buFontTx|buFont buNone|buAutoNum|buChar|buBlip
    tabLst defRPr extLst`,
  "a:rPr a:defRPr a:endParaRPr": `ln ${FILL} effectLst|effectDag highlight uLnTx|uLn uFillTx|uFill latin ea cs sym
    hlinkClick hlinkMouseOver rtl extLst`,
  "a:spPr p:spPr xdr:spPr c:spPr pic:spPr": `xfrm custGeom|prstGeom ${FILL} ln effectLst|effectDag scene3d sp3d extLst`,
  "a:blipFill p:blipFill xdr:blipFill pic:blipFill": "blip srcRect tile|stretch",
  "a:tbl": "tblPr tblGrid tr",
  "a:tr": "tc extLst",
  "a:tc": "txBody tcPr extLst",
  "c:chartSpace": `date1904 lang roundedCorners style|c14:style clrMapOvr pivotSource protection chart spPr txPr
    externalData printSettings userShapes extLst`,
  "c:chart": `title autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend plotVisOnly dispBlanksAs
    showDLblsOverMax extLst`,
  "c:ser": `idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls trendline errBars cat|xVal
    val|yVal bubbleSize bubble3D smooth shape extLst`,
  "c:numRef c:strRef c:multiLvlStrRef": "f numCache|strCache|multiLvlStrCache extLst",
  "c:numCache c:strCache c:numLit c:strLit": "formatCode ptCount pt extLst",
};
