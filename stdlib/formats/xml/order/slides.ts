export const SLIDE_ORDER: Readonly<Record<string, string>> = {
  "p:presentation": `sldMasterIdLst notesMasterIdLst handoutMasterIdLst sldIdLst sldSz notesSz smartTags embeddedFontLst
    custShowLst photoAlbum custDataLst kinsoku defaultTextStyle modifyVerifier extLst`,
  "p:sld p:sldLayout p:notes": "cSld clrMapOvr transition timing hf extLst",
  "p:sldMaster": "cSld clrMap sldLayoutIdLst transition timing hf txStyles extLst",
  "p:nvPr": "ph * custDataLst extLst",
  "p:cSld": "bg spTree custDataLst controls extLst",
  "p:spTree p:grpSp": "nvGrpSpPr grpSpPr * extLst",
  "p:sp": "nvSpPr spPr style txBody extLst",
  "p:pic": "nvPicPr blipFill spPr style extLst",
};
