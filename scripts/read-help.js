// Tercet's commands and their options, from what --help prints.
const isWord = (text) => /^[a-z0-9]+$/.test(text);

function readOption(line) {
  const [, short, long, value, help] = line.match(/^ {2}(?:-(\w), )?--([\w-]+)(?:=(.+?))? {2,}(.+)$/);
  return { short, long, value, help, choices: value?.includes("|") ? value.split("|").filter(isWord) : [] };
}

/** `actions` are the words that come first, as in `models pull`; `parts` are those with a help of their own. */
function readCommand(ask, ...words) {
  const name = words.join(" ");
  const [usage, summary, ...rest] = ask(...words, "--help").split("\n\n");
  if (!usage.includes(`tercet ${name} [`)) return null;
  const args = usage.replace(/^[^\]]*\] ?/, "");
  const isOptions = (paragraph) => /^\w+ Options:\n/.test(paragraph);
  const lines = rest.filter(isOptions).flatMap((paragraph) => paragraph.trimEnd().split("\n").slice(1));
  const actions = args.split("|").map((choice) => choice.trim().split(" ")[0]);
  const details = rest.filter((paragraph) => !isOptions(paragraph)).join("\n\n");
  const command = { name, args, summary, options: lines.map(readOption), details: details.trimEnd() };
  command.actions = actions.every(isWord) ? actions : [];
  command.parts = command.actions.map((action) => readCommand(ask, ...words, action)).filter(Boolean);
  return command;
}

/** The groups of commands. `ask(...words)` gives what the program prints for those arguments. */
export function readHelp(ask) {
  return ask("--help")
    .split("\n\n")
    .slice(1, -1)
    .map((paragraph) => paragraph.split("\n"))
    .map(([title, ...lines]) => ({
      title,
      commands: lines.map((line) => readCommand(ask, line.trim().split(" ")[0])),
    }));
}
