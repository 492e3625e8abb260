import type { XmlElement } from "../../xml/element.js";
import type { WordFile } from "../word-file.js";

/** The schema's order of the settings, from the first that we write. Those of other namespaces come later still. */
const LATE_SETTINGS =
  `updateFields hdrShapeDefaults footnotePr endnotePr compat docVars rsids attachedSchema themeFontLang
  clrSchemeMapping doNotIncludeSubdocsInStats doNotAutoCompressPictures forceUpgrade captions readModeInkLockDown
  smartTagType shapeDefaults doNotEmbedSmartTags decimalSymbol listSeparator`
    .split(/\s+/)
    .map((name) => `w:${name}`);

export function putSetting(word: WordFile, setting: XmlElement): void {
  const settings = word.ensurePart("settings").removeAll(setting.name);
  const later = LATE_SETTINGS.slice(LATE_SETTINGS.indexOf(setting.name));
  const next = settings.children.find(({ name }) => later.includes(name) || !name.startsWith("w:"));
  if (next) next.before(setting);
  else settings.append(setting);
}
