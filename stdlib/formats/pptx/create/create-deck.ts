import { element } from "../../xml/build.js";
import { Show } from "../edit/show.js";
import type { Deck } from "../read/deck.js";
import { SlideMaker } from "./new-slides.js";
import type { SlidePicture } from "./picture-panel.js";
import type { DeckSpec } from "./schema.js";
import { DeckTemplate } from "./stage.js";

/** Gives a template the slides of a spec, in place of its own. */
export function fillDeck(
  deck: Deck,
  spec: DeckSpec,
  pictures: ReadonlyMap<string | undefined, SlidePicture>,
  warnings: Set<string>,
): void {
  const { root } = deck.file;
  const model = deck.parts.length > 0 ? deck.slide(Math.min(2, deck.parts.length)) : undefined;
  const maker = new SlideMaker(new DeckTemplate(deck, model), warnings, spec.footer ?? "");
  const show = new Show(deck);
  for (const part of deck.parts) show.remove(part);
  show.insert([maker.cover(spec.title, spec.subtitle)]);
  for (const [index, slide] of spec.slides.entries()) {
    const first = show.length + 1;
    try {
      show.insert(maker.slides({ ...slide, picture: pictures.get(slide.image) }));
    } catch (cause) {
      throw new Error(`spec.slides[${index}]: ${(cause as Error).message}`, { cause });
    }
    if (show.length === first) continue;
    warnings.add(`spec.slides[${index}] was too much for one slide, and takes slides ${first} to ${show.length}.`);
  }
  show.finish();
  const properties = root.related("core-properties") ?? root.add("core-properties", element("cp:coreProperties")).part;
  properties.xml.ensure("dc:title").text = spec.title;
}
