export { fsFns } from "./fns/bind.js";
export type { FsFn, FsFnsOptions } from "./fns/types.js";
