// What else in a deck refers to its slides and shapes, and must follow when they move or go.

import type { Part } from "../../opc/package.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import type { Deck } from "../read/deck.js";
import { isOff } from "../read/geometry.js";

type Ids = ReadonlySet<string | undefined>;

/** A slide that is new or was moved joins the section of the one before it. A section that loses its last slide goes. */
export function sortSections(main: Part, moved: Ids): void {
  const sections = main.xml.descendants("p14:section");
  const members = (section: XmlElement): XmlElement[] => section.descendants("p14:sldId");
  const homes = new Map(
    sections.flatMap((section) => members(section).map(({ attributes }) => [attributes.id, section])),
  );
  const ids = main.xml.ensure("p:sldIdLst").children.map(({ attributes }) => attributes.id);
  const settled = ids.map((id) => (moved.has(id) ? undefined : homes.get(id)));
  let current = settled.find(Boolean);
  const found = settled.map((home) => (current = home ?? current));
  for (const section of sections) {
    const own = ids.filter((_, at) => found[at] === section);
    if (own.length === 0 && (members(section).length > 0 || !current)) section.remove();
    else section.ensure("p14:sldIdLst").setChildren(own.map((id) => element("p14:sldId", { id })));
  }
  for (const list of main.xml.descendants("p14:sectionLst")) if (list.children.length === 0) list.parent?.remove();
}

/** Takes out every link to these slides: from other slides, custom shows, zooms and the outline view. */
export function forgetSlides({ file }: Deck, gone: ReadonlySet<Part>, ids: Ids): void {
  if (gone.size === 0) return;
  for (const part of file.reachable()) {
    const links = gone.has(part) ? [] : part.relationships.filter((link) => link.part && gone.has(link.part));
    if (links.length === 0) continue;
    const inside = part.xml.descendants();
    for (const zoom of inside.filter(
      ({ name, attributes }) => name.endsWith(":sldZmObj") && ids.has(attributes.sldId),
    )) {
      const shape = zoom.ancestor("mc:AlternateContent");
      if (shape) removeShape(part, shape);
    }
    const stale = new Set<string | undefined>(links.map(({ id }) => id));
    for (const each of inside) if (stale.has(each.attributes["r:id"])) each.remove();
    for (const { id } of links) part.unlink(id);
  }
  for (const show of file.main.xml.descendants("p:custShow")) if (show.descendants("p:sld").length === 0) show.remove();
  for (const list of file.main.xml.all("p:custShowLst")) if (list.children.length === 0) list.remove();
}

/** The file's properties count its slides, list their titles and picture the first. */
export function refreshProperties({ file, parts }: Deck, order: readonly Part[]): void {
  if (order[0] !== parts[0]) file.dropThumbnail();
  const properties = file.root.related("extended-properties")?.xml.removeAll("ep:HeadingPairs", "ep:TitlesOfParts");
  const counts = {
    "ep:Slides": order.length,
    "ep:Notes": order.filter((part) => part.related("notesSlide")).length,
    "ep:HiddenSlides": order.filter(({ xml }) => isOff(xml.attributes.show)).length,
  };
  for (const [name, count] of Object.entries(counts))
    for (const stated of properties?.all(name) ?? []) stated.text = `${count}`;
}

/** Takes out the animations whose target passes a test, and whatever held only them. */
export function dropAnimations({ xml: root }: Part, isGone: (target: XmlElement) => boolean): void {
  const timing = root.descendants("p:timing");
  for (const target of timing.flatMap((each) => each.descendants("p:spTgt")).filter(isGone)) {
    let node = target.ancestor("p:par", "p:seq", "p:video", "p:audio");
    while (node?.parent?.children.length === 1) node = node.ancestor("p:par", "p:seq", "p:timing");
    node?.remove();
  }
  for (const each of timing) {
    const animated = new Set(each.descendants("p:spTgt").map(({ attributes }) => attributes.spid));
    const builds = each.child("p:bldLst");
    builds?.setChildren(builds.children.filter(({ attributes }) => animated.has(attributes.spid)));
    if (builds?.children.length === 0) builds.remove();
  }
}

/** Runs a change to a part, and then removes the relationships that it no longer uses. */
export function unlinking(part: Part, change: () => void): void {
  const used = (): Set<string | undefined> =>
    new Set(
      part.xml.descendants().flatMap(({ attributes }) =>
        Object.keys(attributes)
          .filter((name) => name.startsWith("r:"))
          .map((name) => attributes[name]),
      ),
    );
  const before = used();
  change();
  const after = used();
  for (const id of before) if (id && !after.has(id)) part.unlink(id);
}

/** Takes a shape off its slide, with its animations and the parts that only it needed. */
export function removeShape(slide: Part, shape: XmlElement): void {
  const whole =
    shape.parent?.name === "mc:Choice" && shape.parent.children.length === 1
      ? (shape.parent.parent as XmlElement)
      : shape;
  const ids = new Set(whole.descendants("p:cNvPr").map(({ attributes }) => attributes.id));
  // SmartArt's drawing is named from its data, and not from the slide.
  for (const { attributes } of whole.descendants("dgm:relIds")) {
    const drawing = slide.relationship(attributes["r:dm"])?.part?.xml.descendants("dsp:dataModelExt")[0]
      ?.attributes.relId;
    if (drawing) slide.unlink(drawing);
  }
  unlinking(slide, () => {
    whole.remove();
    dropAnimations(slide, ({ attributes }) => ids.has(attributes.spid));
    for (const end of slide.xml.descendants("a:stCxn", "a:endCxn")) if (ids.has(end.attributes.id)) end.remove();
  });
  if (slide.xml.descendants("p:oleObj", "p:control").length === 0) slide.unlinkUnused("vmlDrawing");
}
