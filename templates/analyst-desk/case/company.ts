// The company that both inputs are about. It and every party named are invented.
export const COMPANY = "Tarnwick Instruments";
export const REGIONS = ["North", "South", "East", "West"] as const;
export const PRODUCTS = ["Flow meters", "Pressure gauges", "Data loggers", "Valve kits", "Calibration rigs"] as const;

const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export function dollars(amount: number): string {
  return DOLLARS.format(amount);
}
