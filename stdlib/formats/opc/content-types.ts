import { element } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";
import { extensionOf, partKey } from "./part-names.js";

/** `[Content_Types].xml`, which gives each part's type by its name or else by its extension. */
export class ContentTypes {
  private readonly root: XmlElement;
  private readonly byName: Map<string, XmlElement>;
  private readonly byExtension: Map<string, XmlElement>;

  constructor(root: XmlElement) {
    this.root = root;
    const keyed = (name: string, key: string): Map<string, XmlElement> =>
      new Map(root.all(name).map((each) => [partKey(each.attributes[key] ?? ""), each]));
    this.byName = keyed("types:Override", "PartName");
    this.byExtension = keyed("types:Default", "Extension");
  }

  of(name: string): string | undefined {
    return (this.byName.get(partKey(name)) ?? this.byExtension.get(extensionOf(name)))?.attributes.ContentType;
  }

  set(name: string, type: string): void {
    if (this.of(name) === type) return;
    const extension = extensionOf(name);
    this.forget(name);
    if (/^(xml|bin|)$/.test(extension) || this.byExtension.has(extension)) {
      const override = element("types:Override", { PartName: `/${name}`, ContentType: type });
      this.byName.set(partKey(name), this.root.add(override));
      return;
    }
    const entry = element("types:Default", { Extension: extension, ContentType: type });
    this.root.setChildren([entry, ...this.root.children]);
    this.byExtension.set(extension, entry);
  }

  forget(name: string): void {
    this.byName.get(partKey(name))?.remove();
    this.byName.delete(partKey(name));
  }
}
