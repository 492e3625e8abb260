import { placeFor } from "./order/place.js";

/** A value of `undefined` leaves an attribute out, or removes it. */
export type Attributes = Readonly<Record<string, string | number | undefined>>;

/**
 * An element that can be changed. It and its attributes are named by our prefix for their namespace (see
 * `namespaces.ts`), whichever one the file uses: `w:p`, `x:row`, `r:id`, and plain `id` for no namespace.
 */
export class XmlElement {
  /** The namespaces that it declares, by the file's own prefix. The default one is under `""`. */
  declared: Record<string, string> | undefined;
  /** The text between its end and the next tag, in mixed content. */
  tail = "";
  /** Whether it, or anything in it, has changed since it was read. */
  changed = false;
  private ownName: string;
  private ownText = "";
  private owner: XmlElement | undefined;
  private readonly members: XmlElement[] = [];
  private readonly values: Record<string, string>;

  /** To make one, use `element` or `xml` in `build.ts`. */
  constructor(name: string, values: Record<string, string> = {}) {
    this.ownName = name;
    this.values = values;
  }

  get name(): string {
    return this.ownName;
  }

  set name(name: string) {
    if (name !== this.ownName) this.touch();
    this.ownName = name;
  }

  /** The text before its first child. */
  get text(): string {
    return this.ownText;
  }

  set text(text: string) {
    if (text !== this.ownText) this.touch();
    this.ownText = text;
  }

  get parent(): XmlElement | undefined {
    return this.owner;
  }

  /** The live list: copy it before a loop that moves or removes its members. */
  get children(): readonly XmlElement[] {
    return this.members;
  }

  get attributes(): Readonly<Record<string, string | undefined>> {
    return this.values;
  }

  /** The first element down a path of names: `slide.child("p:cSld", "p:spTree")`. */
  child(...path: string[]): XmlElement | undefined {
    let found: XmlElement | undefined = this;
    for (const name of path) found = found?.members.find((each) => each.ownName === name);
    return found;
  }

  /** Its children that have any of these names. */
  all(...names: string[]): XmlElement[] {
    return this.members.filter((each) => names.includes(each.ownName));
  }

  /** The elements below it that have any of these names, or all of them, in document order. */
  descendants(...names: string[]): XmlElement[] {
    const found: XmlElement[] = [];
    const visit = (each: XmlElement): void => {
      if (names.length === 0 || names.includes(each.ownName)) found.push(each);
      each.members.forEach(visit);
    };
    this.members.forEach(visit);
    return found;
  }

  /** The nearest element above it that has any of these names. */
  ancestor(...names: string[]): XmlElement | undefined {
    let found = this.owner;
    while (found && !names.includes(found.ownName)) found = found.owner;
    return found;
  }

  set(attributes: Attributes): this {
    for (const [name, given] of Object.entries(attributes)) {
      const value = given?.toString();
      if (value === this.values[name]) continue;
      if (value === undefined) delete this.values[name];
      else this.values[name] = value;
      this.touch();
    }
    return this;
  }

  /** Adds a child where the schema wants it (see `order/`), after any of its kind. Gives the child. */
  add(child: XmlElement): XmlElement {
    child.remove();
    this.insert(placeFor(this, child), [child]);
    return child;
  }

  /** Adds a child as `add` does, in place of any that has its name. Gives the child. */
  put(child: XmlElement): XmlElement {
    this.removeAll(child.ownName);
    return this.add(child);
  }

  /** The element down a path of names. Whichever are missing are added. */
  ensure(...path: string[]): XmlElement {
    return path.reduce<XmlElement>((parent, name) => parent.child(name) ?? parent.add(new XmlElement(name)), this);
  }

  /** Adds children at the end, whatever the schema says. This and the next three move what they are given. */
  append(...children: XmlElement[]): this {
    for (const child of children) child.remove();
    this.insert(this.members.length, children);
    return this;
  }

  before(...siblings: XmlElement[]): void {
    this.beside(0, siblings);
  }

  after(...siblings: XmlElement[]): void {
    this.beside(1, siblings);
  }

  /** `element.replaceWith(...element.children)` unwraps it. */
  replaceWith(...siblings: XmlElement[]): void {
    this.before(...siblings);
    this.remove();
  }

  /** Replaces all that it holds. This takes one pass, however many children come and go. */
  setChildren(children: readonly XmlElement[]): this {
    const given = [...children];
    if (given.length === this.members.length && given.every((each, at) => each === this.members[at])) return this;
    for (const old of this.members.splice(0)) old.owner = undefined;
    for (const child of given) this.append(child);
    this.touch();
    return this;
  }

  remove(): void {
    const { owner } = this;
    if (!owner) return;
    owner.members.splice(owner.members.indexOf(this), 1);
    owner.touch();
    this.owner = undefined;
  }

  /** Removes its children that have any of these names. */
  removeAll(...names: string[]): this {
    return this.setChildren(this.members.filter((each) => !names.includes(each.ownName)));
  }

  /** A copy with no parent, which can go into any part. */
  clone({ empty = false }: { empty?: boolean } = {}): XmlElement {
    const copy = new XmlElement(this.ownName, { ...this.values });
    copy.declared = this.declared && { ...this.declared };
    if (empty) return copy;
    copy.ownText = this.ownText;
    for (const child of this.members) copy.append(Object.assign(child.clone(), { tail: child.tail }));
    return copy;
  }

  private beside(offset: 0 | 1, siblings: XmlElement[]): void {
    const { owner } = this;
    if (!owner) throw new Error(`<${this.ownName}> has no parent, so nothing can go beside it`);
    for (const sibling of siblings) sibling.remove();
    owner.insert(owner.members.indexOf(this) + offset, siblings);
  }

  private insert(at: number, children: XmlElement[]): void {
    if (children.length === 0) return;
    for (const child of children) child.owner = this;
    if (at === this.members.length) this.members.push(...children);
    else this.members.splice(at, 0, ...children);
    this.touch();
  }

  private touch(): void {
    for (let each: XmlElement | undefined = this; each && !each.changed; each = each.owner) each.changed = true;
  }
}
