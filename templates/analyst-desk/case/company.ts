// The company that both inputs are about. It and every party named are invented.
export const COMPANY = "Tarnwick Instruments";
export const REGIONS = ["North", "South", "East", "West"] as const;
export const PRODUCTS = ["Flow meters", "Pressure gauges", "Data loggers", "Valve kits", "Calibration rigs"] as const;

export function dollars(amount: number): string {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD" });
}
