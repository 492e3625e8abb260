export default require("path-browserify");
