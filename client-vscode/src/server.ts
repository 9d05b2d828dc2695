/** The server's life: installing it, starting it, asking it, and showing its state in the status bar. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  type StaticFeature,
} from "vscode-languageclient/node";
import { Installation } from "./installation";
import { complain, withNotification } from "./notices";
import type { Requests } from "./protocol";

const SIZE = "about 450 MB";
const SECONDS_BEFORE_RESTART = 60;

/** Tells the server that results are shown here, not through diagnostics and messages. */
const OWN_VIEWS: StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { waypostViews: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The library would show a failure several times over, in its own words. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("Waypost", { log: true });
  readonly installation: Installation;
  /** The program that is running. */
  program?: string;
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private readonly status = vscode.window.createStatusBarItem("waypost", vscode.StatusBarAlignment.Right);
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private installing?: Promise<boolean>;

  constructor(context: vscode.ExtensionContext) {
    this.installation = new Installation(context, this.log);
    this.status.name = "Waypost";
    context.subscriptions.push(this.log, this.status, this.started);
  }

  async ask<Name extends keyof Requests>(
    name: Name,
    params: Requests[Name][0],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Name][1]> {
    const client = await this.client;
    if (!client?.isRunning()) {
      throw new Error("The server is not running. Run Waypost: Restart Server, or Waypost: Install Server.");
    }
    return token ? client.sendRequest(`waypost/${name}`, params, token) : client.sendRequest(`waypost/${name}`, params);
  }

  async restart(): Promise<void> {
    const starting = this.stop().then(() => this.start());
    this.client = starting.catch(() => undefined);
    if (await starting) this.started.fire();
  }

  /** The server then asks for the settings itself. */
  async announceSettings(): Promise<void> {
    await (await this.client)?.sendNotification("workspace/didChangeConfiguration", { settings: null });
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose().catch(() => undefined);
  }

  /** There is one install at a time, and the old server runs until it has succeeded. False means cancelled. */
  install(withTraining = false): Promise<boolean> {
    const doing = withTraining ? "installing TensorFlow (2.2 GB)" : `installing the server (${SIZE})`;
    const work = async () => {
      if (!this.program) this.show("$(sync~spin)", "Installing", ": Installing");
      const done = await withNotification(doing, (signal) =>
        this.installation.install(withTraining, signal).then(
          () => true,
          (error: unknown) => (signal.aborted ? false : Promise.reject(error as Error)),
        ),
      );
      if (done) await this.restart();
      return done;
    };
    return (this.installing ??= work().finally(() => {
      this.installing = undefined;
      if (!this.program) this.showInstallButton();
    }));
  }

  private async start(): Promise<LanguageClient | undefined> {
    this.onStopped();
    const command = this.installation.find();
    if (!command) {
      this.offerInstall();
      return undefined;
    }
    this.log.info(`Starting ${command}`);
    this.show("$(sync~spin)", "Starting");
    try {
      const client = await this.connect(command);
      this.program = command;
      return client;
    } catch {
      this.onStopped();
      throw new Error(`${command} did not start. The log says why; reinstall it, or set waypost.server.path.`);
    }
  }

  private connect(command: string): Promise<LanguageClient> {
    const since = Date.now();
    return new Promise((resolve, reject) => {
      const closed = () => {
        reject(new Error("closed"));
        if (this.program) this.onCrash(Date.now() - since > SECONDS_BEFORE_RESTART * 1000);
        return { action: CloseAction.DoNotRestart, handled: true };
      };
      const client = new QuietClient(
        "waypost",
        "Waypost",
        { command, args: ["serve"], options: { cwd: homedir() } },
        {
          documentSelector: [
            { scheme: "file", language: "java" },
            { scheme: "file", pattern: "**/*.{kt,kts,scala,groovy,gradle,properties}" },
          ],
          outputChannel: this.log,
          revealOutputChannelOn: RevealOutputChannelOn.Never,
          markdown: { isTrusted: { enabledCommands: ["waypost.dismissSuggestion"] } },
          middleware: { handleWorkDoneProgress: (_token, progress) => this.showProgress(progress) },
          initializationFailedHandler: () => false,
          errorHandler: { error: () => ({ action: ErrorAction.Continue, handled: true }), closed },
        },
      );
      client.registerFeature(OWN_VIEWS);
      client.start().then(() => resolve(client), reject);
    });
  }

  /** A server that crashes soon after its start would do so again. */
  private onCrash(hadRunLong: boolean): void {
    this.onStopped();
    if (hadRunLong) this.restart().catch(complain);
    else complain("The server has stopped. The log says why; Waypost: Restart Server starts it again.");
  }

  private onStopped(): void {
    this.program = undefined;
    this.show("$(warning)", "Not running", ": Not running");
  }

  private offerInstall(): void {
    this.showInstallButton();
    const message = `Waypost needs its server. pip can install it into the extension's own storage (${SIZE}).`;
    void vscode.window.showInformationMessage(message, "Install").then((choice) => {
      if (choice) void vscode.commands.executeCommand("waypost.installServer");
    });
  }

  private showInstallButton(): void {
    this.status.text = "$(cloud-download) Install Waypost";
    this.status.tooltip = `Click to install Waypost's server (${SIZE}).`;
    this.status.command = "waypost.installServer";
  }

  private showProgress(progress: { kind: string; message?: string }): void {
    if (progress.kind === "end") {
      this.show("$(milestone)", "Ready");
    } else {
      this.show("$(sync~spin)", progress.message ?? "Indexing", `: ${progress.message ?? "Indexing"}`);
    }
  }

  private show(icon: string, state: string, suffix = ""): void {
    this.status.text = `${icon} Waypost${suffix}`;
    this.status.tooltip = `Waypost: ${state}. Click to open the log.`;
    this.status.command = "waypost.showLog";
    this.status.show();
  }
}
