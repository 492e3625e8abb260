// What piscina uses of node:assert, which takes 14 ms to load and so is loaded only to report a failure.
const real = () => process.getBuiltinModule("node:assert");

module.exports = Object.assign((value, message) => value || real()(value, message), {
  notStrictEqual: (actual, other, message) => Object.is(actual, other) && real().notStrictEqual(actual, other, message),
});
