export default { ...require("fontkit") };
