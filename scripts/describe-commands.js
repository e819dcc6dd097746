// describe-commands.js FOLDER PROGRAM...
// Writes the manual's page of commands, the man page and the completions for bash, zsh and fish into FOLDER, from
// what --help prints.
// PROGRAM is tercet, after an emulator if it was built for another processor.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";

import { readHelp } from "./read-help.js";

const [folder, program, ...before] = process.argv.slice(2);
const ask = (...words) => execFileSync(program, [...before, ...words], { encoding: "utf8" });

const groups = readHelp(ask);
const commands = groups.flatMap((group) => group.commands);
/** Parts come before their command, so that the first pattern to match is the most exact. */
const completed = commands.flatMap((command) => [...command.parts, command]);
const inAll = ({ long }) => commands.every(({ options }) => options.some((option) => option.long === long));

const STREAMS = "Results go to standard output, and progress and errors to standard error.";
const STATUS = "0 when done, 1 for bad input or a failure, and 2 for bad usage.";
const ENVIRONMENT = {
  TERCET_DATA: "The data folder, unless --data is given.",
  TERCET_ADMIN_TOKEN: "A bearer token with which scripts act as an administrator of the server.",
  TERCET_CACHE: "The folder for networks' weights and activations.",
};

function markdown() {
  const prose = (text) =>
    text.replace(/`[^`]*`|(?<![\w-])(--?[a-z][\w-]*|@[a-z]+(?:\/NAME)?)|([*<|_])/g, (all, word, sign) =>
      word ? `\`${word}\`` : sign ? `\\${sign}` : all,
    );
  const table = (heads, rows) =>
    [heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
  const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
  const flags = ({ short, long, value }) =>
    `${short ? `\`-${short}\`, ` : ""}\`--${long}${value ? ` ${value.replaceAll("|", "\\|")}` : ""}\``;
  const optionTable = (options) =>
    options.length
      ? [
          table(
            ["Option", "Meaning"],
            options.map((each) => [flags(each), prose(each.help)]),
          ),
        ]
      : [];

  // Examples end a paragraph, and columns keep their lines.
  function paragraph(text) {
    const [words, examples] = text.split(/^Examples?:\s+/m);
    const lines = examples?.replace(/^ {2}| {3,}(?=tercet )/gm, "").replace(/^(\w[^:\n]*): (tercet .*)/gm, "$2   # $1");
    const described = words.trimEnd();
    const first = / {2}/.test(described) ? fence("text", described) : prose(described);
    return [first, examples && fence("sh", lines.replace(/^ +(?=tercet )/gm, ""))].filter(Boolean);
  }
  const section = ({ name, args, summary, options, details, parts }) => [
    `## ${name}`,
    `${prose(summary)}: \`${`tercet ${name} ${args}`.trim()}\``,
    ...optionTable(options.filter((each) => !inAll(each))),
    ...details.split("\n\n").flatMap(paragraph),
    ...parts.flatMap(section),
  ];
  const contents = ({ title, commands }) =>
    table(
      [title, ""],
      commands.map(({ name, summary }) => [`[\`${name}\`](#${name})`, prose(summary)]),
    );
  const paragraphs = [
    "# Commands",
    "<!-- `make format` writes this page from what --help prints. Change the help, and not the page. -->",
    ...groups.map(contents),
    `Every command takes the options below. ${STREAMS}\nThe exit status is ${STATUS}`,
    ...optionTable(commands[0].options.filter(inAll)),
    table(
      ["Variable", "Meaning"],
      Object.entries(ENVIRONMENT).map(([name, text]) => [`\`${name}\``, prose(text)]),
    ),
    ...commands.flatMap(section),
  ];
  return [paragraphs.join("\n\n")];
}

function manPage() {
  const escapes = { "\\": "\\e", "-": "\\-", "'": "\\(aq", "`": "\\(ga", "~": "\\(ti", "^": "\\(ha" };
  const roff = (text) => text.replace(/[\\'`~^-]/g, (sign) => escapes[sign]).replace(/^\./gm, "\\&.");
  const bold = (text) => `\\fB${roff(text)}\\fR`;
  const flags = ({ short, long, value }) =>
    `${short ? `${bold(`-${short}`)}, ` : ""}${bold(`--${long}`)}${value ? `=\\fI${roff(value)}\\fR` : ""}`;
  const entry = (tag, text) => `.TP\n${tag}\n${roff(text)}`;
  const option = (each) => entry(flags(each), each.help);

  // A paragraph of columns or examples keeps its lines; prose is filled.
  const paragraph = (text) => `.PP\n${/ {2}|^Example/m.test(text) ? `.nf\n${roff(text)}\n.fi` : roff(text)}`;
  const section = ({ name, args, summary, options, details, parts }) => [
    `.SS ${roff(`tercet ${name} ${args}`.trim())}`,
    `${roff(summary)}.`,
    ...options.filter((each) => !inAll(each)).map(option),
    ...details.split("\n\n").filter(Boolean).map(paragraph),
    ...parts.flatMap(section),
  ];
  const date = new Date(process.env.SOURCE_DATE_EPOCH * 1000 || Date.now()).toISOString().slice(0, 10);
  return [
    `.TH TERCET 1 ${date} "${ask("--version").trim()}"`,
    ".nh\n.ad l",
    ".SH NAME\ntercet \\- collect and analyse judgments of similarity and quality",
    ".SH SYNOPSIS\n.B tercet\n.IR COMMAND \\ [ OPTION ...]\\ [ ARGUMENT ...]\n.br\n.B tercet \\-\\-version",
    ".SH DESCRIPTION",
    "Tercet serves studies in which participants judge triplets and pairs in a browser,",
    "fits embeddings and rankings to the answers, and tests which image features and",
    "networks explain them.",
    STREAMS,
    ".SH OPTIONS\nEvery command takes these.",
    ...commands[0].options.filter(inAll).map(option),
    ...groups.flatMap((group) => [`.SH ${group.title.toUpperCase()}`, ...group.commands.flatMap(section)]),
    `.SH EXIT STATUS\n${STATUS}`,
    ".SH ENVIRONMENT",
    ...Object.entries(ENVIRONMENT).map(([name, text]) => entry(bold(name), text)),
    ".SH SEE ALSO\nThe manual, which starts at README.md in Tercet's folder under share/doc.",
  ];
}

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function bash() {
  const branch = ({ name, options, actions }) => {
    const choices = options.flatMap(({ long, choices }) => choices.map((choice) => `--${long}=${choice}`));
    const lists = { options: options.map(({ long }) => `--${long}`), choices, actions };
    const assignments = Object.entries(lists).map(([list, words]) => `${list}=${quoted(words.join(" "))}`);
    return `    '${name} '*) ${assignments.join(" ")} ;;`;
  };
  return [
    "_tercet() {",
    "    local word=$2 before=$3 options choices actions offered",
    '    case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in',
    `    ' ') options='--help --version' actions='${commands.map(({ name }) => name).join(" ")}' ;;`,
    ...completed.map(branch),
    "    esac",
    "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}",
    "    if [[ $word == -* ]]; then offered=$options",
    "    elif ((COMP_CWORD <= 2)) && [[ $actions ]]; then offered=$actions",
    '    else for word in $choices; do [[ $word != "$before="* ]] || offered+=" ${word#*=}"; done',
    "    fi",
    '    mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$2")',
    "}",
    "complete -o default -F _tercet tercet",
  ];
}

function zsh() {
  const plain = (text) => text.replace(/[\\[\]:]/g, "\\$&");
  const specs = ({ short, long, value, help, choices }) => {
    const argument = value ? `:${plain(value)}:${choices.length ? `(${choices.join(" ")})` : "_files"}` : "";
    const flags = [`--${long}${value ? "=" : ""}`, ...(short ? [`-${short}`] : [])];
    return flags.map((flag) => quoted(`*${flag}[${plain(help)}]${argument}`));
  };
  const branch = ({ name, options, actions }) => {
    const first = actions.length ? [`'1:action:(${actions.join(" ")})'`] : [];
    const all = [...options.flatMap(specs), ...first, "'*:file:_files'"];
    return `'${name} '*) _arguments \\\n    ${all.join(" \\\n    ")} ;;`;
  };
  return [
    "#compdef tercet",
    "if ((CURRENT == 2)); then",
    `    local -a names=(${commands.map(({ name, summary }) => quoted(`${name}:${summary}`)).join("\n        ")})`,
    "    _describe command names",
    "    return",
    "fi",
    "shift words && ((CURRENT--))",
    'case "${words[1,CURRENT-1]} " in',
    ...completed.map(branch),
    "esac",
  ];
}

function fish() {
  const text = (words) => `'${words.replace(/[\\']/g, "\\$&")}'`;
  const rule = (condition, rest) => `complete -c tercet -n ${text(condition)} ${rest}`;
  const rules = ({ name, options, actions }) => [
    ...(actions.length ? [rule(`__tercet_after "${name}"`, `-f -a ${text(actions.join(" "))}`)] : []),
    ...options.map(({ short, long, value, help, choices }) => {
      const argument = choices.length ? ` -x -a ${text(choices.join(" "))}` : value ? " -r" : "";
      return rule(
        `__tercet_after "${name}( .*)?"`,
        `${short ? `-s ${short} ` : ""}-l ${long}${argument} -d ${text(help)}`,
      );
    }),
  ];
  return [
    "function __tercet_after",
    "    set -l words (commandline -opc)",
    '    string match -qr -- "^$argv\\$" "$words[2..]"',
    "end",
    ...commands.map(({ name, summary }) => rule('__tercet_after ""', `-f -a ${name} -d ${text(summary)}`)),
    ...completed.flatMap(rules),
  ];
}

const files = {
  "commands.md": markdown,
  "tercet.1": manPage,
  "tercet.bash": bash,
  "tercet.zsh": zsh,
  "tercet.fish": fish,
};
for (const [name, lines] of Object.entries(files)) writeFileSync(path.join(folder, name), `${lines().join("\n")}\n`);
