// Each module defines custom elements, which start whenever a page brings one in.
import "./local-time.js";
import "./navigation.js";
import "./imports.js";
import "./overview.js";
