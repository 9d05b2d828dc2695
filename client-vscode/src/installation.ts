/** Finding the server program, and installing the wheel that the extension carries. */

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { findPython, isExecutable, onPath, run, WINDOWS } from "./programs";

const TRAINING_RECEIPT = "training.installed";
const KEPT_MILLISECONDS = 24 * 3600 * 1000;

/** Each install gets a new environment, which counts once its receipt is written. So none can break the one in use. */
export class Installation {
  private readonly wheel: string;
  private readonly storage: string;
  private receiptName?: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const bundled = context.asAbsolutePath("dist");
    this.wheel = path.join(bundled, readdirSync(bundled).find((name) => name.endsWith(".whl")) ?? "missing.whl");
    this.storage = context.globalStorageUri.fsPath;
  }

  /** The setting, else `waypost` on PATH, else the extension's own. */
  find(): string | undefined {
    const setting = vscode.workspace.getConfiguration("waypost").get("server.path", "").trim();
    if (!setting) return onPath("waypost") ?? (this.current && program(this.current, "waypost"));
    const expanded = setting.replace(/^~(?=[/\\])/, homedir());
    const found = path.isAbsolute(expanded) ? expanded : onPath(expanded);
    if (!found || !isExecutable(found)) {
      throw new Error(`"${setting}" is not a program. Set waypost.server.path to an absolute path, or clear it.`);
    }
    return found;
  }

  /** The extension's own server gets TensorFlow only when someone trains. */
  lacksTraining(server: string): boolean {
    const { current } = this;
    return !!current && server === program(current, "waypost") && !existsSync(path.join(current, TRAINING_RECEIPT));
  }

  async install(withTraining: boolean, signal: AbortSignal): Promise<void> {
    const options = { signal, output: (text: string) => this.log.info(text) };
    const python = await findPython(options);
    signal.throwIfAborted();
    if (!python)
      throw new Error("No Python 3.11 to 3.14 with venv is on PATH. Install one, then run Waypost: Install Server.");
    const [inUse, environment] = [this.current, path.join(this.storage, `server-${Date.now()}`)];
    try {
      mkdirSync(environment, { recursive: true });
      await run([...python, "-I", "-m", "venv", environment], options);
      await run(
        [program(environment, "python"), "-I", "-m", "pip", "install", this.wheel + (withTraining ? "[train]" : "")],
        options,
      );
      await run([program(environment, "waypost"), "--version"], options);
    } catch (error) {
      await remove(environment);
      signal.throwIfAborted();
      throw new Error(`The server could not be installed (${(error as Error).message}). The log has the whole output.`);
    }
    if (withTraining) writeFileSync(path.join(environment, TRAINING_RECEIPT), "");
    writeFileSync(path.join(environment, this.receipt), "");
    // Another window may still run the one that was in use, or be in the middle of an install.
    const isOld = (folder: string) =>
      existsSync(path.join(folder, this.receipt)) || Date.now() - statSync(folder).mtimeMs > KEPT_MILLISECONDS;
    await Promise.all(
      this.environments.filter((folder) => ![environment, inUse].includes(folder) && isOld(folder)).map(remove),
    );
  }

  private get current(): string | undefined {
    return this.environments.find((folder) => existsSync(path.join(folder, this.receipt)));
  }

  /** The newest comes first. */
  private get environments(): string[] {
    const names = existsSync(this.storage)
      ? readdirSync(this.storage).filter((name) => /^server(-\d+)?$/.test(name))
      : [];
    return names
      .sort()
      .reverse()
      .map((name) => path.join(this.storage, name));
  }

  /** It is named after the wheel's content, so an outdated install is not used. */
  private get receipt(): string {
    return (this.receiptName ??= `${createHash("sha256").update(readFileSync(this.wheel)).digest("hex").slice(0, 16)}.installed`);
  }
}

function program(environment: string, name: string): string {
  return path.join(environment, WINDOWS ? "Scripts" : "bin", WINDOWS ? `${name}.exe` : name);
}

async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
