import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { escapeXml } from "../xml/escape.js";
import { FONT_FAMILY, fontFile, OPTIONAL_FONTS, optionalFontFile } from "./files.js";

/** Where Linux, Homebrew and the like list the host's fonts. */
const HOST_FONT_LISTS = ["/etc", "/usr/local/etc", "/opt/homebrew/etc"].map((root) => `${root}/fonts/fonts.conf`);
const HOST_FONT_FOLDERS = ["/System/Library/Fonts", "/Library/Fonts"];

/** `cache` comes after the host's own cache folders, so that where one can be written the fonts are scanned only once. */
function fontList(cache: string, hostLists: string[]): string {
  const optional = OPTIONAL_FONTS.flatMap((font) => [
    optionalFontFile(font, "regular"),
    optionalFontFile(font, "bold"),
  ]);
  const folders = [fontFile("regular"), ...optional].flatMap((file) => (file ? [dirname(file)] : []));
  const ours = `<family>${FONT_FAMILY}</family>`;
  return `<fontconfig>
    ${[...folders, ...HOST_FONT_FOLDERS].map((folder) => `<dir>${escapeXml(folder)}</dir>`).join("")}
    ${["sans-serif", "sans", "system-ui"].map((name) => `<alias><family>${name}</family><prefer>${ours}</prefer></alias>`).join("")}
    ${hostLists.map((file) => `<include ignore_missing="yes">${escapeXml(file)}</include>`).join("")}
    <cachedir>${escapeXml(cache)}</cachedir>
    <match><edit name="family" mode="append_last"><string>${FONT_FAMILY}</string></edit></match>
    <config><rescan><int>0</int></rescan></config>
  </fontconfig>`;
}

/** Writes a list of our fonts and the host's into a folder, and gives its path, for `FONTCONFIG_FILE`. */
export async function writeFontList(folder: string): Promise<string> {
  const chosen = process.env.FONTCONFIG_FILE;
  const path = join(folder, "fonts.conf");
  await writeFile(path, fontList(folder, chosen ? [chosen] : HOST_FONT_LISTS));
  return path;
}
