import { cp } from "node:fs/promises";
import { join } from "node:path";
import { FONT_FILES } from "../../stdlib/formats/fonts/files.js";

const SOURCE = "node_modules/@expo-google-fonts/inter";

export function fontSource(file: string): string {
  return join(SOURCE, file.replace(/^Inter_|\.ttf$/g, ""), file);
}

/** Copies the four default faces and their licence into `dist/fonts/`. The whole family is five times the size. */
export async function copyFonts(): Promise<void> {
  const files = Object.values(FONT_FILES).map((file) => cp(fontSource(file), join("dist/fonts", file)));
  await Promise.all([...files, cp(join(SOURCE, "LICENSE_FONT"), "dist/fonts/LICENSE")]);
}
