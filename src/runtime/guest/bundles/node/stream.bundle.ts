export default require("readable-stream/lib/stream.js");
