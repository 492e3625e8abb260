import {
  layoutMultilineText,
  PDFBool,
  PDFButton,
  PDFCheckBox,
  type PDFDocument,
  PDFDropdown,
  type PDFField,
  type PDFFont,
  PDFHexString,
  PDFName,
  PDFOptionList,
  PDFRadioGroup,
  PDFString,
  PDFTextField,
} from "@cantoo/pdf-lib";
import { create } from "fontkit";
import { didYouMean, shown } from "../../../../src/support/arguments.js";
import type { FieldValue, FormField } from "../../../documents/api.js";
import { defaultFace, type Face, fontRuns } from "../../fonts/faces.js";
import { RIGHT_TO_LEFT, SHAPED } from "../../fonts/scripts.js";
import { drawsText, flattenWidgets } from "./flatten.js";

/** The points between a field's text and its sides. */
const FIELD_PADDING = 6;
const SMALLEST_TYPE = 5;
const LINE_HEIGHT = 1.2;
const LISTED_NAMES = 30;
const TICKS: Readonly<Record<string, boolean>> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

type Choice = PDFDropdown | PDFOptionList;

/** A choice is stored by its export value and shown by its label. Scripts deal in labels. */
function choicesOf(field: Choice): Array<{ stored: string; label: string }> {
  return field.acroField
    .getOptions()
    .map(({ value, display }) => ({ stored: value.decodeText(), label: (display ?? value).decodeText() }));
}

function chosenIn(field: Choice): string[] {
  const choices = choicesOf(field);
  return field.getSelected().map((value) => choices.find(({ stored }) => stored === value)?.label ?? value);
}

function stateOf(field: PDFField): Pick<FormField, "type" | "value" | "options"> {
  if (field instanceof PDFTextField) return { type: "text", value: field.acroField.getValue()?.decodeText() ?? null };
  if (field instanceof PDFCheckBox) return { type: "checkbox", value: field.isChecked() };
  if (field instanceof PDFRadioGroup) {
    return { type: "radio", value: field.getSelected() ?? null, options: field.getOptions() };
  }
  if (field instanceof PDFDropdown) {
    return { type: "dropdown", value: chosenIn(field)[0] ?? null, options: field.getOptions() };
  }
  if (field instanceof PDFOptionList)
    return { type: "optionlist", value: chosenIn(field), options: field.getOptions() };
  return { type: field instanceof PDFButton ? "button" : "signature", value: null };
}

export function describeField(field: PDFField): FormField {
  const label = field.acroField.dict.lookupMaybe(PDFName.of("TU"), PDFString, PDFHexString)?.decodeText();
  return {
    name: field.getName(),
    ...stateOf(field),
    ...(label && { label }),
    readOnly: field.isReadOnly(),
    required: field.isRequired(),
  };
}

/** 0 means whatever fits. */
function sizeOf(field: PDFField): number {
  return Number(/([\d.]+)\s+Tf/.exec(field.acroField.getDefaultAppearance() ?? "")?.[1] ?? 0);
}

function refusal(field: PDFField, expected: string, value: unknown, hint = ""): TypeError {
  return new TypeError(`the field ${shown(field.getName())} takes ${expected}, got ${shown(value)}.${hint}`);
}

function requireOption(field: PDFField, options: string[], value: unknown): string {
  if (options.includes(String(value))) return String(value);
  const listed = options.slice(0, LISTED_NAMES).map(shown).join(", ");
  throw refusal(field, `one of ${listed}`, value, didYouMean(String(value), options));
}

/** Writes values into a form's fields, and draws them in a font that has their characters. */
export class FormFiller {
  private readonly doc: PDFDocument;
  private readonly own: Face | undefined;
  private readonly fields: Map<string, PDFField>;
  private readonly filled = new Set<PDFField>();
  private readonly fonts = new Map<Face, PDFFont>();

  constructor(doc: PDFDocument, own: Face | undefined) {
    this.doc = doc;
    this.own = own;
    this.fields = new Map(
      doc
        .getForm()
        .getFields()
        .map((field) => [field.getName(), field]),
    );
    doc.registerFontkit({ create } as never);
  }

  /** A field has one font. Helvetica serves where it can, since viewers have all of it for whoever types next. */
  async fontFor(text: string): Promise<PDFFont> {
    const helvetica = this.doc.getForm().getDefaultFont();
    const codes = Array.from(text.replace(/\s/g, " "), (character) => character.codePointAt(0) ?? 0);
    const latin = new Set(helvetica.getCharacterSet());
    if (!this.own && codes.every((code) => latin.has(code))) return helvetica;
    // A field's text is drawn in one direction, as one run.
    if (SHAPED.test(text) && (!this.own || (RIGHT_TO_LEFT.test(text) && /[\p{N}\p{sc=Latin}]/u.test(text)))) {
      throw new Error(
        `a field can't show ${shown(text)} in the right order and shapes. Write it with pdf.stamp, or in Latin letters.`,
      );
    }
    const faces = [this.own, defaultFace(), ...fontRuns(text, "regular", this.own).map(({ face }) => face)];
    const face = faces.find((each) => each && codes.every((code) => each.font.hasGlyphForCodePoint(code)));
    if (!face) throw new Error(`no one font has all of ${shown(text)}, and a field takes only one. Give a font.`);
    const font =
      this.fonts.get(face) ?? (await this.doc.embedFont(face.bytes, { subset: true, features: { calt: false } }));
    this.fonts.set(face, font);
    return font;
  }

  private async fillText(field: PDFTextField, value: FieldValue): Promise<void> {
    if (typeof value === "boolean" || Array.isArray(value)) throw refusal(field, "text", value);
    const text = String(value ?? "").normalize("NFC");
    const most = field.getMaxLength() ?? Infinity;
    if (text.length > most) throw refusal(field, `at most ${most} characters`, value);
    const font = await this.fontFor(text);
    field.setText(text);
    const size = sizeOf(field);
    const room = Math.min(...field.acroField.getWidgets().map((widget) => widget.getRectangle().width)) - FIELD_PADDING;
    const fitting = room / font.widthOfTextAtSize(text.replace(/\s/g, " "), 1);
    if (!field.isMultiline() && !field.isCombed() && fitting < size) {
      if (fitting < SMALLEST_TYPE)
        throw refusal(
          field,
          `text that fits its box: about ${Math.floor((text.length * fitting) / SMALLEST_TYPE)} characters`,
          value,
        );
      field.setFontSize(Math.floor(fitting * 10) / 10);
    }
    field.defaultUpdateAppearances(font);
  }

  private async fillChoice(field: Choice, value: FieldValue): Promise<void> {
    const choices = choicesOf(field);
    const free = field instanceof PDFDropdown && field.isEditable();
    const labels = [value ?? []]
      .flat()
      .map((each) => choices.find(({ stored }) => stored === String(each))?.label ?? String(each))
      .map((label) => (free ? label : requireOption(field, field.getOptions(), label)));
    if (labels.length > 1 && !field.isMultiselect()) throw refusal(field, "one choice", value);
    await this.drawChoice(field, labels);
  }

  private async drawChoice(field: Choice, labels: string[]): Promise<void> {
    const choices = choicesOf(field);
    field.select(labels);
    field.defaultUpdateAppearances(
      await this.fontFor((field instanceof PDFDropdown ? labels : field.getOptions()).join(" ")),
    );
    const stored = labels.map((label) =>
      PDFHexString.fromText(choices.find((each) => each.label === label)?.stored ?? label),
    );
    if (stored[0])
      field.acroField.dict.set(PDFName.of("V"), stored.length > 1 ? this.doc.context.obj(stored) : stored[0]);
  }

  async fill(name: string, value: FieldValue): Promise<void> {
    const field = this.fields.get(name);
    if (!field) {
      const names = [...this.fields.keys()];
      const listed = names.slice(0, LISTED_NAMES).join(", ") + (names.length > LISTED_NAMES ? ", …" : "");
      throw new Error(`the form has no field ${shown(name)}.${didYouMean(name, names)} Its fields: ${listed}`);
    }
    this.filled.add(field);
    if (field instanceof PDFTextField) return this.fillText(field, value);
    if (field instanceof PDFDropdown || field instanceof PDFOptionList) return this.fillChoice(field, value);
    if (field instanceof PDFCheckBox) {
      const ticked = TICKS[String(value ?? false).toLowerCase()];
      if (typeof ticked !== "boolean") throw refusal(field, "true or false", value);
      if (ticked) field.check();
      else field.uncheck();
    } else if (field instanceof PDFRadioGroup) {
      if (value === null) field.clear();
      else field.select(requireOption(field, field.getOptions(), value));
    } else throw refusal(field, `no value, being a ${stateOf(field).type}`, value);
    if (field.needsAppearancesUpdate()) field.defaultUpdateAppearances();
  }

  /** Draws a value so that all of it shows: in a taller box if that has no border, and in smaller type if need be. */
  private async drawWhole(field: PDFTextField): Promise<void> {
    const text = field.acroField.getValue()?.decodeText() ?? "";
    const font = await this.fontFor(text);
    let size = sizeOf(field);
    for (const widget of size > 0 ? field.acroField.getWidgets() : []) {
      const box = widget.getRectangle();
      const taller = LINE_HEIGHT * size + FIELD_PADDING / 2 - box.height;
      if (taller > 0 && !widget.getAppearanceCharacteristics()?.getBorderColor()) {
        widget.setRectangle({ ...box, y: box.y - taller / 2, height: box.height + taller });
      }
      const sides = widget.getRectangle();
      const isTurned = (widget.getAppearanceCharacteristics()?.getRotation() ?? 0) % 180 !== 0;
      const [width, height] = isTurned ? [sides.height, sides.width] : [sides.width, sides.height];
      const bounds = { x: 0, y: 0, width: width - FIELD_PADDING, height };
      const fits = (fontSize: number): boolean => {
        if (!field.isMultiline())
          return field.isCombed() || font.widthOfTextAtSize(text.replace(/\s/g, " "), fontSize) <= bounds.width;
        const { lines, lineHeight } = layoutMultilineText(text, { alignment: 0, fontSize, font, bounds });
        return lines.length * lineHeight <= height - 2 && lines.every((line) => line.width <= bounds.width);
      };
      while (size > 1 && !fits(size)) size = Math.floor(size * 9.5) / 10;
    }
    if (size !== sizeOf(field)) field.setFontSize(size);
    field.defaultUpdateAppearances(font);
  }

  /** Turns every field into part of its page. A value whose drawing is missing, or is not to be trusted, is drawn first. */
  async flatten(): Promise<void> {
    const isStale = this.doc.getForm().acroForm.dict.lookup(PDFName.of("NeedAppearances")) === PDFBool.True;
    for (const field of this.fields.values()) {
      const widgets = field.acroField.getWidgets();
      const { type, value } = stateOf(field);
      if (type === "checkbox" || type === "radio") {
        const box = field as PDFCheckBox;
        if (widgets.some((widget) => !widget.dict.has(PDFName.of("AP")))) box.defaultUpdateAppearances();
      } else if ([value ?? []].flat().join("") === "") continue;
      else if (!isStale && !this.filled.has(field) && widgets.every((widget) => drawsText(widget.dict))) continue;
      else if (field instanceof PDFTextField) await this.drawWhole(field);
      else await this.drawChoice(field as Choice, chosenIn(field as Choice));
    }
    flattenWidgets(this.doc);
  }
}
