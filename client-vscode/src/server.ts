/** The server's life: starting it, asking it, and showing its state in the status bar. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";
import { Installation } from "./installation";
import { withNotification } from "./notices";
import type { Requests } from "./protocol";

/** Tells the server that results are shown here, not through diagnostics and messages. */
const OWN_VIEWS: StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { waypostViews: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export class Server {
  readonly log = vscode.window.createOutputChannel("Waypost", { log: true });
  private readonly installation: Installation;
  private readonly status = vscode.window.createStatusBarItem("waypost", vscode.StatusBarAlignment.Right);
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(context: vscode.ExtensionContext) {
    this.installation = new Installation(context, this.log);
    this.status.name = "Waypost";
    context.subscriptions.push(this.log, this.status);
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
    await starting;
  }

  /** The server then asks for the settings itself. */
  async announceSettings(): Promise<void> {
    await (await this.client)?.sendNotification("workspace/didChangeConfiguration", { settings: null });
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose().catch(() => undefined);
  }

  async install(): Promise<void> {
    await this.stop();
    await withNotification("installing the server", () => this.installation.install());
    await this.restart();
  }

  /** In a terminal, where its progress and its verdict stay to be read. */
  async train(): Promise<void> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
    const program = this.installation.find();
    if (!program || folders.length === 0) {
      throw new Error("Training needs an open folder and the server. Run Waypost: Install Server.");
    }
    if (folder) {
      await withNotification("installing TensorFlow", () => this.installation.prepareTraining(program));
      const reports = vscode.workspace.getConfiguration("waypost").get<string[]>("reports", []);
      const execution = new vscode.ProcessExecution(program, [
        "train",
        ...reports.map((file) => `--reports=${file}`),
        "--root=.",
      ]);
      await vscode.tasks.executeTask(new vscode.Task({ type: "process" }, folder, "Train", "Waypost", execution));
    }
  }

  private async start(): Promise<LanguageClient | undefined> {
    this.show("$(warning)", "Not running");
    const command = this.installation.find();
    if (!command) {
      this.offerInstall();
      return undefined;
    }
    this.log.info(`Starting ${command}`);
    const client = new LanguageClient(
      "waypost",
      "Waypost",
      { command, args: ["serve"], options: { cwd: homedir() } },
      {
        documentSelector: [
          { scheme: "file", language: "java" },
          { scheme: "file", pattern: "**/*.{kt,kts,scala,groovy,gradle}" },
          { scheme: "file", pattern: "**/*.properties" },
        ],
        outputChannel: this.log,
        middleware: { handleWorkDoneProgress: (_token, progress) => this.showProgress(progress) },
      },
    );
    client.registerFeature(OWN_VIEWS);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.show("$(warning)", "Not running");
      else if (newState === State.Starting) this.show("$(sync~spin)", "Starting");
    });
    await client.start().catch(() => {
      throw new Error(`${command} did not start. The log says why; reinstall it, or set waypost.server.path.`);
    });
    return client;
  }

  private offerInstall(): void {
    this.status.text = "$(cloud-download) Install Waypost";
    this.status.tooltip = "Click to install Waypost's server.";
    this.status.command = "waypost.installServer";
    const message = "Waypost needs its server. It can be installed into the extension's own storage with pip.";
    void vscode.window.showInformationMessage(message, "Install").then((choice) => {
      if (choice) void vscode.commands.executeCommand("waypost.installServer");
    });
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
