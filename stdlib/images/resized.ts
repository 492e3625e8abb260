import { requireSize } from "../formats/image/open.js";

interface Size {
  width: number;
  height: number;
}

interface Target {
  width?: number | undefined;
  height?: number | undefined;
  fit: string;
  withoutEnlargement: boolean;
}

function resizedSize(from: Size, { width, height, fit, withoutEnlargement }: Target): Size {
  const exact = width && height && fit !== "inside" && fit !== "outside";
  if (exact && (fit === "contain" || !withoutEnlargement)) return { width, height };
  const factors = [width && width / from.width, height && height / from.height].flatMap((factor) => factor || []);
  const wanted = factors.length === 0 ? 1 : fit === "inside" ? Math.min(...factors) : Math.max(...factors);
  const factor = withoutEnlargement ? Math.min(1, wanted) : wanted;
  return { width: from.width * factor, height: from.height * factor };
}

/** Refuses at once a result that would take minutes to make. `margin` is what is added around each frame afterwards. */
export function requireResultSize(
  from: Size,
  frames: number,
  target: Target,
  margin: Size = { width: 0, height: 0 },
): void {
  const { width, height } = resizedSize(from, target);
  requireSize("the result", width + margin.width, (height + margin.height) * frames);
}
