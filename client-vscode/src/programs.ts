/** Finding programs, and running one that can be cancelled. */

import { execFile } from "node:child_process";
import { lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

export const WINDOWS = process.platform === "win32";

const MINORS = [13, 12, 11, 14]; // 3.14 comes last, because training needs gensim, which has no build for it
const IS_SUPPORTED = "import sys, venv, ensurepip; sys.exit(not (3, 11) <= sys.version_info < (3, 15))";

export interface Run {
  signal?: AbortSignal;
  output?: (text: string) => void;
}

/** Rejects with the last line that the program wrote to standard error. */
export function run([program = "", ...args]: string[], { signal, output }: Run = {}): Promise<string> {
  output?.(`Running ${program} ${args.join(" ")}`);
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd: homedir(), maxBuffer: 1 << 26, signal }, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim().split("\n").at(-1) || error.message));
      else resolve(stdout);
    });
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => output?.(String(chunk).trimEnd()));
  });
}

/** The command of a supported Python. Without a version, Windows's `py` would take the newest, supported or not. */
export async function findPython(options: Run, windows = WINDOWS): Promise<string[] | undefined> {
  const candidates = [
    ...MINORS.flatMap((minor) => [[`python3.${minor}`], ["py", `-3.${minor}`]]),
    ["python3"],
    ["python"],
  ];
  for (const [name = "", ...args] of candidates) {
    const program = onPath(name, windows);
    const command = program && [program, ...args];
    if (
      command &&
      (await run([...command, "-I", "-c", IS_SUPPORTED], options).then(
        () => true,
        () => false,
      ))
    )
      return command;
  }
  return undefined;
}

/** Relative entries of PATH are passed over: they could lead into the workspace. */
export function onPath(name: string, windows = WINDOWS): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders
    .map((folder) => path.join(folder, windows ? `${name}.exe` : name))
    .find((file) => isExecutable(file, windows));
}

/** The Microsoft Store's Pythons are links that can be run, but that `stat` cannot follow. */
export function isExecutable(file: string, windows = WINDOWS): boolean {
  try {
    const status = windows ? lstatSync(file) : statSync(file);
    return !status.isDirectory() && (windows || (status.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}
