// Each module defines custom elements, which start whenever a page brings one in.
import "./authoring.js";
import "./local-time.js";
import "./navigation.js";
import "./imports.js";
import "./overview.js";
import "./roomy-frame.js";
import "./student-count.js";
import "./student-practice.js";
import "./student-sheet.js";
import "./desk.js";
