/** Finding the server program, and installing the wheel that the extension carries. */

import { execFile } from "node:child_process";
import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";
/** 3.14 comes late, because training needs gensim, which has no build for it. */
const PYTHONS = ["python3.13", "python3.12", "python3.11", "python3.14", "python3", "python", "py"];
const IS_SUPPORTED = "import sys, venv, ensurepip; sys.exit(not (3, 11) <= sys.version_info < (3, 15))";

export class Installation {
  private readonly wheel: string;
  private readonly environment: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const bundled = context.asAbsolutePath("dist");
    this.wheel = path.join(bundled, readdirSync(bundled).find((name) => name.endsWith(".whl")) ?? "missing.whl");
    this.environment = path.join(context.globalStorageUri.fsPath, "server");
  }

  /** The setting, else `waypost` on PATH, else the extension's own. */
  find(): string | undefined {
    const setting = vscode.workspace.getConfiguration("waypost").get("server.path", "").trim();
    if (!setting) {
      return onPath("waypost") ?? (existsSync(this.receipt) ? this.program("waypost") : undefined);
    }
    const expanded = setting.replace(/^~(?=[/\\])/, homedir());
    const program = path.isAbsolute(expanded) ? expanded : onPath(expanded);
    if (!program || !isExecutable(program)) {
      throw new Error(`"${setting}" is not a program. Set waypost.server.path to an absolute path, or clear it.`);
    }
    return program;
  }

  async install(): Promise<void> {
    rmSync(this.environment, { recursive: true, force: true });
    mkdirSync(this.environment, { recursive: true });
    await this.run(await this.python(), ["-I", "-m", "venv", this.environment]);
    await this.pipInstall(this.wheel);
    writeFileSync(this.receipt, "");
  }

  /** The extension's own server gets TensorFlow only when someone trains. */
  async prepareTraining(program: string): Promise<void> {
    if (program === this.program("waypost")) {
      await this.pipInstall(`${this.wheel}[train]`);
    }
  }

  /** Written last and named after the wheel, so a broken or outdated install is not used. */
  private get receipt(): string {
    return path.join(this.environment, `${path.basename(this.wheel)}.installed`);
  }

  private program(name: string): string {
    return path.join(this.environment, WINDOWS ? "Scripts" : "bin", WINDOWS ? `${name}.exe` : name);
  }

  private async python(): Promise<string> {
    for (const python of PYTHONS.flatMap((name) => onPath(name) ?? [])) {
      if (
        await this.run(python, ["-I", "-c", IS_SUPPORTED]).then(
          () => true,
          () => false,
        )
      ) {
        return python;
      }
    }
    throw new Error("No Python 3.11 to 3.14 with venv is on PATH. Install one, then run Waypost: Install Server.");
  }

  private async pipInstall(requirement: string): Promise<void> {
    await this.run(this.program("python"), ["-I", "-m", "pip", "install", requirement]).catch(() => {
      throw new Error("pip could not install the server. Check your network and proxy; the log has pip's output.");
    });
  }

  private async run(program: string, args: string[]): Promise<void> {
    this.log.info(`Running ${program} ${args.join(" ")}`);
    const running = promisify(execFile)(program, args, { cwd: this.environment, maxBuffer: 1 << 26 });
    for (const stream of [running.child.stdout, running.child.stderr]) {
      stream?.on("data", (chunk) => this.log.info(String(chunk).trimEnd()));
    }
    await running;
  }
}

/** Relative entries of PATH are passed over: they could lead into the workspace. */
function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, WINDOWS ? `${name}.exe` : name)).find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
