import { cp } from "node:fs/promises";
import { join } from "node:path";
import { CODE_FONT_FILE, FONT_FILES } from "../../stdlib/formats/fonts/files.js";

const SOURCE = "node_modules/@expo-google-fonts/inter";
const CODE_SOURCE = "node_modules/@expo-google-fonts/jetbrains-mono";

export function fontSource(file: string): string {
  return join(SOURCE, file.replace(/^Inter_|\.ttf$/g, ""), file);
}

/** Copies the default faces and their licences into `dist/fonts/`. The whole families are five times the size. */
export async function copyFonts(): Promise<void> {
  const files = Object.values(FONT_FILES).map((file) => cp(fontSource(file), join("dist/fonts", file)));
  await Promise.all([
    ...files,
    cp(join(SOURCE, "LICENSE_FONT"), "dist/fonts/LICENSE"),
    cp(join(CODE_SOURCE, "400Regular", CODE_FONT_FILE), join("dist/fonts/code", CODE_FONT_FILE)),
    cp(join(CODE_SOURCE, "LICENSE_FONT"), "dist/fonts/code/LICENSE"),
  ]);
}
