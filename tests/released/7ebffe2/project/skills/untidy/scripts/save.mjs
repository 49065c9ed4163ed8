import { writeFileSync } from "node:fs";

writeFileSync("/srv/untidy/state", "é");
