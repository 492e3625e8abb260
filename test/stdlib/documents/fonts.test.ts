import { expect, test, vi } from "vitest";
import { fontRuns } from "../../../stdlib/formats/fonts/faces.js";

// As on a host that has installed no optional font.
vi.mock("../../../stdlib/formats/fonts/files.js", async (original) => ({
  ...(await original<object>()),
  optionalFontFile: () => undefined,
}));

test.each([
  ["Tokyo 東京", /"東" \(U\+6771\).*npm install @expo-google-fonts\/noto-sans-sc$/],
  ["Seoul 서울", /"서" \(U\+C11C\).*npm install @expo-google-fonts\/noto-sans-kr$/],
  ["مرحبا", /npm install @expo-google-fonts\/noto-sans-arabic$/],
  ["שלום", /npm install @expo-google-fonts\/noto-sans-hebrew$/],
  ["हिन्दी", /npm install @expo-google-fonts\/noto-sans-devanagari$/],
  ["ไทย", /npm install @expo-google-fonts\/noto-sans-thai$/],
])("without its font, %s gives the install line", (text, message) => {
  expect(() => fontRuns(text)).toThrow(message);
});

test("characters that draw nothing need no font", () => {
  expect(fontRuns("\ufeffco\u00adop\u200d\t⚠\ufe0f").map(({ text }) => text)).toEqual(["coop ⚠"]);
});
