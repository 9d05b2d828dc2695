/** The side bar's list of the catalog's entries. */

import * as vscode from "vscode";
import { described } from "./facetPicker";
import type { CatalogEntry } from "./protocol";
import type { Server } from "./server";

const QUIET_MILLISECONDS = 500;

export class EntryNode extends vscode.TreeItem {
  constructor(
    readonly root: string,
    readonly entry: CatalogEntry,
    folderName: string | undefined,
  ) {
    super(entry.signature ? entry.name.replace(/^([a-z]\w*\.)+(?=[A-Z])/, "") : entry.name);
    const missing = new vscode.ThemeIcon("error", new vscode.ThemeColor("list.errorForeground"));
    this.iconPath = entry.missing ? missing : new vscode.ThemeIcon("book");
    this.description = [entry.missing && "missing", folderName, entry.facets.domain, entry.summary]
      .filter(Boolean)
      .join(" · ");
    this.tooltip = [entry.name, entry.location, entry.summary, described(entry.facets)].filter(Boolean).join("\n");
    this.contextValue = "entry";
    this.command = {
      title: "Open",
      command: entry.missing ? "waypost.editEntry" : "waypost.openEntry",
      arguments: [this],
    };
  }
}

export class CatalogView implements vscode.TreeDataProvider<EntryNode> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("waypost.catalog", { treeDataProvider: this });
  private timer?: NodeJS.Timeout;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher("**");
    const events = [
      watcher.onDidChange,
      watcher.onDidCreate,
      watcher.onDidDelete,
      vscode.workspace.onDidChangeWorkspaceFolders,
      server.onDidStart,
    ];
    context.subscriptions.push(this.view, watcher, ...events.map((event) => event(() => this.refreshSoon())));
  }

  refresh = () => this.changed.fire(undefined);
  getTreeItem = (node: EntryNode) => node;

  /** VS Code asks only while the view is visible. */
  async getChildren(): Promise<EntryNode[]> {
    const folders = this.server.program ? (vscode.workspace.workspaceFolders ?? []) : [];
    const problems: string[] = [];
    const lists = folders.map(async ({ uri, name }) => {
      const { entries } = await this.server.ask("catalogList", { root: uri.toString() }).catch((error: unknown) => {
        problems.push(error instanceof Error ? error.message : String(error));
        return { entries: [] };
      });
      return entries.map((entry) => new EntryNode(uri.toString(), entry, folders.length > 1 ? name : undefined));
    });
    const nodes = (await Promise.all(lists)).flat();
    this.view.message = problems[0];
    return nodes;
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.refresh, QUIET_MILLISECONDS);
  }
}
