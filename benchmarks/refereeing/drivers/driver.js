// Runs each FOLDER ARGUMENT pair's program until it has nothing left to do, and notes its commands and the call stack
// at each sink. Once a program has exited or crashed, nothing more that it does is real.
const fs = require("fs"), path = require("path"), vm = require("vm");

let current = {};
for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => (current.over = true));
Error.stackTraceLimit = 50;
Error.prepareStackTrace = (_, frames) => frames;

async function run(folder, argument) {
  const state = (current = { over: false, timers: 0 });
  const notes = new Set();
  const note = (sink) => {
    if (state.over) throw new Error("over");
    const frames = new Error().stack.filter((frame) => frame.getFileName() === "program.js");
    notes.add(`${sink}\t${frames.flatMap((frame) => [frame.getLineNumber(), frame.getEnclosingLineNumber()]).join(" ")}\n`);
  };
  const writing = (name) => (file, text) => (note(`at ${path.basename(file)}`), fs[name](file, text));
  const modules = {
    child_process: {
      execSync: (line) => note(JSON.stringify(line)),
      execFileSync: (program, words) => note(JSON.stringify([program, ...words])),
    },
    fs: { writeFileSync: writing("writeFileSync"), appendFileSync: writing("appendFileSync"), mkdtempSync: fs.mkdtempSync },
  };
  const given = {
    require: (name) => modules[name] ?? require(name),
    process: {
      argv: ["node", "program.js", argument],
      nextTick: process.nextTick,
      exit() {
        state.over = true;
        throw new Error("exit");
      },
    },
    setTimeout(callback, delay, ...rest) {
      state.timers++;
      setTimeout(() => (state.timers--, state.over || callback(...rest)), delay);
    },
  };
  process.chdir(folder);
  let program;
  try {
    program = vm.compileFunction(fs.readFileSync("program.js", "utf8"), Object.keys(given), { filename: "program.js" });
  } catch {
    return fs.writeFileSync("invalid", "");
  }
  try {
    program(...Object.values(given));
  } catch {
    state.over = true;
  }
  do await new Promise(setImmediate);
  while (state.timers);
  fs.writeFileSync("notes", [...notes].join(""));
}

(async () => {
  for (let at = 2; at < process.argv.length; at += 2) await run(process.argv[at], process.argv[at + 1]);
})();
