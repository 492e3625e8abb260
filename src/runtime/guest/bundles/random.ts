import { service } from "./host.js";
import { asBytes } from "./values.js";

export function getRandomValues<View extends ArrayBufferView>(view: View): View {
  asBytes(view, "the array").set(service("randomBytes", view.byteLength));
  return view;
}

export function randomUUID(): string {
  const hex = service("decode", service("randomBytes", 16), "hex");
  const variant = "89ab"[Number.parseInt(hex.charAt(16), 16) % 4];
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-4$3-${variant}$4-`);
}
