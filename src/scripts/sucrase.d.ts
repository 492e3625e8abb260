declare module "sucrase/dist/parser/index.js" {
  export function parse(
    input: string,
    jsx: boolean,
    typescript: boolean,
    flow: boolean,
  ): { tokens: { start: number; end: number; isType: boolean }[] };
}

declare module "sucrase/dist/index.js" {
  export { transform } from "sucrase";
}
