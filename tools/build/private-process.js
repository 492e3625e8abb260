// Injected into a bundle that mentions `process`, which is not a global in a script's context.
const load = () => require("node:process");
export const process = /* @__PURE__ */ load();
