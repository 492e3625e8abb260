import { type Face, openFace } from "../../fonts/faces.js";
import { type Inputs, input } from "../../inputs.js";
import type { Spec } from "../../report/schema.js";

export interface OwnFaces {
  regular: Face;
  bold: Face;
}

/** The faces that a `font` option names. Without a bold one, the regular serves for both. */
export function ownFaces(font: Spec["font"], inputs: Inputs): OwnFaces | undefined {
  if (font === undefined) return undefined;
  const open = (path: string): Face => {
    try {
      const face = openFace(input(inputs, path));
      if (face.font.type !== "TTF") throw new Error(`it is ${face.font.type}`);
      face.font.glyphForCodePoint(0x20).advanceWidth;
      return face;
    } catch (cause) {
      throw new Error(`${path} is not a TrueType or OpenType font. Give a .ttf or .otf, or leave font out.`, { cause });
    }
  };
  const { regular, bold } = typeof font === "string" ? { regular: font, bold: undefined } : font;
  const face = open(regular);
  return { regular: face, bold: bold === undefined ? face : open(bold) };
}
