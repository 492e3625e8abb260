export default require("events/events.js");
