/**
 * A number's size to so many decimals, as `Intl.NumberFormat` writes it in English. That takes 30 ms to start, and
 * `toFixed` rounds 1.005 down and writes binary noise.
 */
export function fixed(value: number, decimals: number, grouped = true): string {
  const [figures = "", power] = Math.abs(value).toExponential().replace(".", "").split("e");
  const shift = Number(power) + 1 - figures.length + decimals;
  const unit = 10n ** BigInt(Math.abs(shift));
  const scaled = shift >= 0 ? BigInt(figures) * unit : (BigInt(figures) + unit / 2n) / unit;
  const digits = String(scaled).padStart(decimals + 1, "0");
  const whole = digits.slice(0, digits.length - decimals);
  return (grouped ? whole.replace(/\B(?=(\d{3})+$)/g, ",") : whole) + (decimals ? `.${digits.slice(-decimals)}` : "");
}
