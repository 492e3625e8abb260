import fc from "fast-check";
import { expect, test } from "vitest";
import { fixed } from "../../../stdlib/formats/text/digits.js";

test("a number has the digits that Intl gives it", () => {
  const typed = fc.tuple(fc.integer(), fc.nat(9)).map(([digits, places]) => Number(`${digits}e-${places}`));
  const value = fc.oneof(
    typed,
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.constantFrom(1.005, 999.995, 0),
  );
  const agrees = (number, decimals, useGrouping) => {
    const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, useGrouping };
    expect(fixed(number, decimals, useGrouping)).toBe(Math.abs(number).toLocaleString("en-US", options));
  };
  fc.assert(fc.property(value, fc.nat(20), fc.boolean(), agrees), { seed: 1, numRuns: 300 });
});
