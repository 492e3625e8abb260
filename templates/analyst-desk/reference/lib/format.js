/** Whole dollars, such as "$1,200". */
export function dollars(amount) {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 0 });
}

export function share(part, whole) {
  return `${((100 * part) / whole).toFixed(1)}%`;
}
