import type { EnvFs } from "../../../workspace/env-fs.js";
import type { services } from "../../runner/services.js";
import type { GuestHost } from "../types.js";

type Services = typeof services;
type Tree = Omit<EnvFs, "limits">;
type TreeResult<Name extends keyof Tree> = Awaited<ReturnType<Tree[Name]>>;

export const host: GuestHost = require("workbench:host");

export function service<Name extends keyof Services>(name: Name, ...args: unknown[]): ReturnType<Services[Name]> {
  return host.callSync(`service.${name}`, args) as ReturnType<Services[Name]>;
}

export function treeSync<Name extends keyof Tree>(name: Name, ...args: Parameters<Tree[Name]>): TreeResult<Name> {
  return host.callSync(`fs.${name}`, args) as TreeResult<Name>;
}

export function tree<Name extends keyof Tree>(name: Name, ...args: Parameters<Tree[Name]>): Promise<TreeResult<Name>> {
  return host.call(`fs.${name}`, args) as Promise<TreeResult<Name>>;
}
