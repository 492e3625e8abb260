/** A file's text, inlined by the build. */
declare module "*?raw" {
  const text: string;
  export default text;
}
