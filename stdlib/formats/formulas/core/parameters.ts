import type { ErrorValue } from "../../workbook/values.js";
import { snapped, toLogical, toNumber, toText } from "./coerce.js";
import type { Evaluation } from "./evaluation.js";
import {
  CellRange,
  isError,
  isScalar,
  Lambda,
  NUM,
  type Operand,
  RangeUnion,
  type Rectangle,
  type Scalar,
  VALUE,
  ValueArray,
} from "./operands.js";

/** How a function takes one argument. An error from `read` is the function's result, unless it `keepsErrors`. */
export interface FunctionParameter<Kind> {
  /**
   * - `value`: one value. The function maps over an array, and outside an array formula a range is intersected.
   * - `reference`: one range. The function maps over an array of ranges.
   * - `whole`: the operand as it is.
   * - `array`: the same, and calculated as in an array formula, in whatever formula it stands.
   * - `scope`: no argument, but the evaluation itself.
   */
  takes: "value" | "reference" | "whole" | "array" | "scope";
  read(operand: Operand, scope: Evaluation): Kind | ErrorValue;
  keepsErrors?: boolean;
  /** Set if it may be left out. `ifEmpty` says whether that also goes for nothing between two commas. */
  fallback?: { value: Kind; ifEmpty: boolean };
  /** Set on the last: these take the remaining arguments in turn, and the function gets them as one list. */
  repeats?: ReadonlyArray<FunctionParameter<unknown>>;
}

export interface FunctionDefinition {
  parameters: ReadonlyArray<FunctionParameter<unknown>>;
  calculate(...values: unknown[]): Operand;
  /** Where it is mapped over an array, it gives an array of ranges. */
  givesReference?: boolean;
}

export type Functions = Readonly<Record<string, FunctionDefinition>>;

type Read<All> = { -readonly [At in keyof All]: All[At] extends FunctionParameter<infer Kind> ? Kind : never };

/** @example define([number, optional(integer, 0)], (value, digits) => round(value, digits)) */
export function define<const All extends Array<FunctionParameter<unknown>>>(
  parameters: All,
  calculate: (...values: Read<All>) => Operand,
): FunctionDefinition {
  return { parameters, calculate: calculate as FunctionDefinition["calculate"] };
}

export function single<Kind>(read: (value: Scalar, scope: Evaluation) => Kind | ErrorValue): FunctionParameter<Kind> {
  return { takes: "value", read: read as FunctionParameter<Kind>["read"] };
}

/** A parameter that goes on to check or convert what another has read. */
export function refined<From, To>(
  base: FunctionParameter<From>,
  convert: (value: From, scope: Evaluation) => To | ErrorValue,
): FunctionParameter<To> {
  const read = (operand: Operand, scope: Evaluation): To | ErrorValue => {
    const value = base.read(operand, scope);
    return isError(value) ? value : convert(value, scope);
  };
  return { takes: base.takes, read };
}

/** Gives `#NUM!`, or another error, unless the number passes. */
export function where(
  base: FunctionParameter<number>,
  passes: (value: number) => boolean,
  error = NUM,
): FunctionParameter<number> {
  return refined(base, (value) => (passes(value) ? value : error));
}

/** May be left out, or left empty between commas. */
export function optional<Kind>(base: FunctionParameter<Kind>): FunctionParameter<Kind | undefined>;
export function optional<Kind>(base: FunctionParameter<Kind>, value: Kind): FunctionParameter<Kind>;
export function optional<Kind>(base: FunctionParameter<Kind>, value?: Kind): FunctionParameter<Kind | undefined> {
  return { ...base, fallback: { value, ifEmpty: true } };
}

/** May be left out, but left empty it is an empty cell: `VLOOKUP(a,b,2,)` is exact. */
export function trailing<Kind>(base: FunctionParameter<Kind>, value: Kind): FunctionParameter<Kind> {
  return { ...base, fallback: { value, ifEmpty: false } };
}

/** One or more, or none if it is `optional`. */
export function many<Kind>(base: FunctionParameter<Kind>): FunctionParameter<Kind[]> {
  return { takes: base.takes, read: () => [], repeats: [base] };
}

/** One or more pairs, as one flat list. */
export function pairs<A, B>(
  first: FunctionParameter<A>,
  second: FunctionParameter<B>,
): FunctionParameter<Array<A | B>> {
  return { takes: first.takes, read: () => [], repeats: [first, second] };
}

export const here: FunctionParameter<Evaluation> = { takes: "scope", read: (_, scope) => scope };

export const number = single((value, scope) => toNumber(value, scope));
export const integer = refined(number, (value) => Math.trunc(snapped(value)));
export const positive = where(number, (value) => value > 0);
export const notNegative = where(number, (value) => value >= 0);
/** A whole number from 0, and from 1. */
export const natural = refined(notNegative, (value) => Math.trunc(snapped(value)));
export const counting = where(integer, (value) => value >= 1);
/** The functions that came from the Analysis ToolPak take no logical value for a number. */
export const strictNumber = single((value, scope) => (typeof value === "boolean" ? VALUE : toNumber(value, scope)));
export const text = single<string>(toText);
export const logical = single<boolean>(toLogical);
export const scalar = single<Exclude<Scalar, ErrorValue>>((value) => value);
export const scalarOrError: FunctionParameter<Scalar> = { ...single((value) => value), keepsErrors: true };

export const operand: FunctionParameter<Operand> = { takes: "whole", read: (given) => given, keepsErrors: true };
export const arrayOperand: FunctionParameter<Operand> = { ...operand, takes: "array" };

export const reference: FunctionParameter<CellRange> = {
  takes: "reference",
  read: (given) => (given instanceof CellRange || isError(given) ? given : VALUE),
};

/** A range, left unread, or an array. */
export const rectangle: FunctionParameter<Rectangle> = {
  takes: "whole",
  read(given, scope) {
    if (given instanceof CellRange || isError(given)) return given;
    return given instanceof RangeUnion || given instanceof Lambda ? VALUE : scope.matrix(given);
  },
};
export const arrayRectangle: FunctionParameter<Rectangle> = { ...rectangle, takes: "array" };
export const matrix = refined(arrayRectangle, (given, scope) => scope.matrix(given));
/** For the functions that only move values about, to which an error is a value like any other. */
export const anyMatrix: FunctionParameter<ValueArray> = {
  takes: "array",
  read: (given, scope) => (isScalar(given) ? new ValueArray(1, 1, [given]) : scope.matrix(given)),
};

export const lambda: FunctionParameter<Lambda> = {
  takes: "array",
  read: (given) => (given instanceof Lambda || isError(given) ? given : VALUE),
};
