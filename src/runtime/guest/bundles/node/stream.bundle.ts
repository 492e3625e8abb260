const Stream = require("readable-stream/lib/stream.js");

// `promises` is otherwise an accessor that is filled in too late, through a circular import.
export default Object.defineProperty(Stream, "promises", { value: require("readable-stream/lib/stream/promises.js") });
