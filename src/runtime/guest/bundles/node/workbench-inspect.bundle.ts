export const { format, inspect } = require("node-inspect-extracted");
