import "core-js/modules/web.dom-exception.constructor.js";
import "core-js/modules/web.structured-clone.js";
